#include "core/job/job_queue.h"

#include "core/base/error.h"
#include "core/base/process.h"
#include "core/job/parallel.h"

#include <QThread>
#include <QTimer>
#include <mutex>
#include <ranges>

namespace histolens {

using enum JobStatus::State;

struct JobQueue::Job {
    JobRequest request;
    JobStatus status;
    std::unique_ptr<QThread> thread;
    std::stop_source stop;
    std::vector<std::function<void()>> afterwards;
    bool isCancelled = false; ///< as opposed to stopped for another job

    mutable std::mutex mutex; ///< guards the rest, which the job's threads write
    Progress progress;
    double stageStart = 0;
    JobStatus::State outcome = Done;
    QString failure;

    bool isHeavy() const { return !request.heavyOwner.isEmpty(); }

    void run()
    {
        yieldToWindow();
        const auto note = [this](const Progress& latest) {
            const std::scoped_lock lock(mutex);
            stageStart = latest.stage == progress.stage ? stageStart : steadySeconds();
            progress = latest;
        };
        try {
            request.work({.stop = stop.get_token(), .onProgress = note});
            outcome = Done;
        } catch (const Cancelled&) {
            outcome = Stopped;
        } catch (const std::exception& error) {
            outcome = Failed;
            failure = messageOf(error);
        }
    }

    void join()
    {
        if (thread) {
            thread->wait();
            thread.reset();
        }
        for (const auto& action : std::exchange(afterwards, {})) {
            action();
        }
    }

    JobStatus snapshot() const
    {
        const std::scoped_lock lock(mutex);
        JobStatus now = status;
        now.progress = progress;
        if (const double elapsed = steadySeconds() - stageStart;
            now.state == Running && progress.fraction > 0 && elapsed > 0.5) {
            now.secondsLeft = elapsed * (1 - progress.fraction) / progress.fraction;
        }
        return now;
    }
};

JobQueue::JobQueue()
{
    auto* ticker = new QTimer(this);
    ticker->setInterval(150);
    connect(ticker, &QTimer::timeout, this, &JobQueue::changed);
    connect(this, &JobQueue::changed, ticker, [this, ticker] {
        std::ranges::any_of(m_jobs, [](const Job& job) { return job.status.state == Running; }) ? ticker->start()
                                                                                                : ticker->stop();
    });
}

JobQueue::~JobQueue()
{
    for (const Job& job : m_jobs) {
        job.stop.request_stop();
    }
    for (Job& job : m_jobs) {
        job.join();
    }
}

int JobQueue::submit(JobRequest request)
{
    const int id = ++m_lastId;
    Job& job = m_jobs.emplace_back();
    job.status = {.id = id, .title = request.title};
    job.request = std::move(request);
    schedule();
    return id;
}

void JobQueue::cancel(int id)
{
    const auto job = std::ranges::find(m_jobs, id, [](const Job& one) { return one.status.id; });
    if (job == m_jobs.end()) {
        return;
    }
    if (job->status.state == Running) {
        job->isCancelled = true;
        job->stop.request_stop();
    } else {
        end(*job, Stopped);
    }
}

void JobQueue::cancelAll()
{
    // Last first, so that no waiting job starts in the place of a cancelled one.
    const QList<JobStatus> all = jobs();
    std::ranges::for_each(std::views::reverse(all), [this](const JobStatus& job) { cancel(job.id); });
}

void JobQueue::afterJobsOf(const QString& owner, std::function<void()> action)
{
    const auto running =
        std::ranges::find_if(m_jobs, [&](const Job& job) { return job.thread && job.request.heavyOwner == owner; });
    if (running == m_jobs.end()) {
        action();
    } else {
        running->afterwards.push_back(std::move(action));
    }
}

void JobQueue::setForeground(const QString& owner)
{
    m_foreground = owner;
    schedule();
}

QList<JobStatus> JobQueue::jobs() const
{
    QList<JobStatus> all;
    for (const Job& job : m_jobs) {
        all.append(job.snapshot());
    }
    return all;
}

std::optional<JobStatus> JobQueue::job(int id) const
{
    const auto job = std::ranges::find(m_jobs, id, [](const Job& one) { return one.status.id; });
    return job == m_jobs.end() ? std::nullopt : std::optional(job->snapshot());
}

void JobQueue::schedule()
{
    Job* running = nullptr;
    Job* next = nullptr;
    const auto isForeground = [&](const Job* job) { return job != nullptr && job->request.heavyOwner == m_foreground; };
    for (Job& job : m_jobs) {
        if (job.status.state == Waiting && !job.isHeavy()) {
            start(job);
        } else if (job.status.state == Running && job.isHeavy()) {
            running = &job;
        } else if (job.status.state == Waiting && (next == nullptr || (isForeground(&job) && !isForeground(next)))) {
            next = &job;
        }
    }
    if (next != nullptr && running == nullptr) {
        start(*next);
    } else if (isForeground(next) && !isForeground(running)) {
        running->stop.request_stop();
    }
    Q_EMIT changed();
}

void JobQueue::start(Job& job)
{
    job.status.state = Running;
    job.stop = {};
    job.progress = {};
    job.thread.reset(QThread::create([&job] { job.run(); }));
    connect(job.thread.get(), &QThread::finished, this, [this, &job] { collect(job); });
    job.thread->start(job.isHeavy() ? QThread::IdlePriority : QThread::InheritPriority);
}

void JobQueue::collect(Job& job)
{
    job.join();
    if (job.outcome == Stopped && !job.isCancelled) {
        job.status.state = Waiting;
        schedule();
    } else {
        job.status.failure = job.failure;
        end(job, job.isCancelled ? Stopped : job.outcome);
    }
}

void JobQueue::end(Job& job, JobStatus::State state)
{
    job.status.state = state;
    const JobStatus status = job.snapshot();
    const JobRequest request = std::exchange(job.request, {});
    if (state != Failed) {
        m_jobs.remove_if([&](const Job& one) { return one.status.id == status.id; });
    }
    if (request.onEnd) {
        request.onEnd(status);
    }
    schedule();
}

} // namespace histolens
