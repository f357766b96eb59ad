#include "core/job/job_queue.h"
#include "tests/support/fixtures.h"

using namespace histolens;
using namespace histolens::test;

namespace {

using enum JobStatus::State;

void runUntilStopped(const JobControl& job)
{
    while (true) {
        job.advance("Working", 0.25);
        QThread::msleep(1);
    }
}

class JobQueueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void theVisibleSlideGoesFirstAndTheOtherResumes()
    {
        JobQueue queue;
        std::atomic<int> starts = 0;
        const int behind = queue.submit({.heavyOwner = "behind", .work = [&](const JobControl& job) {
                                             ++starts;
                                             runUntilStopped(job);
                                         }});
        const int visible = queue.submit({.heavyOwner = "visible", .work = runUntilStopped});
        const auto stateOf = [&](int id) { return queue.job(id).value_or(JobStatus{.state = Done}).state; };
        QCOMPARE(stateOf(visible), Waiting);
        queue.setForeground("visible");
        QTRY_COMPARE(stateOf(visible), Running);
        QCOMPARE(stateOf(behind), Waiting);
        queue.cancel(visible);
        QTRY_COMPARE(starts.load(), 2);
        QTRY_VERIFY(queue.jobs().first().secondsLeft);
    }

    static void aFailureStaysListedWithItsReason()
    {
        JobQueue queue;
        const int id = queue.submit({.work = [](const JobControl&) { throw Error("a.svs", "the disk is full"); }});
        QTRY_COMPARE(queue.jobs().first().state, Failed);
        QCOMPARE(queue.jobs().first().failure, "a.svs: the disk is full");
        queue.cancel(id);
        QVERIFY(queue.jobs().isEmpty());
    }

    static void goingAwayStopsJobsAndThenRunsWhatWaitedForThem()
    {
        bool hasRun = false;
        {
            JobQueue queue;
            queue.submit({.heavyOwner = "slide", .work = runUntilStopped});
            queue.afterJobsOf("slide", [&] { hasRun = true; });
            QVERIFY(!hasRun);
        }
        QVERIFY(hasRun);
    }
};

} // namespace

QTEST_GUILESS_MAIN(JobQueueTest)
#include "job_queue_test.moc"
