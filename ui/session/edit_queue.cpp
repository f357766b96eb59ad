#include "ui/session/edit_queue.h"

#include <future>

namespace histolens {

struct EditQueue::Run {
    QString title;
    std::function<void()> onDone;
    std::stop_source stop;
    std::promise<void> end;
    std::shared_future<void> ended = end.get_future();
    std::atomic<double> fraction = 0;

    bool endsWithin(std::chrono::milliseconds time) const { return ended.wait_for(time) == std::future_status::ready; }
};

EditQueue::EditQueue(JobQueue& jobs) : m_jobs(jobs)
{
    m_thread.setMaxThreadCount(1);
    m_slowTimer.setSingleShot(true);
    m_slowTimer.setInterval(400);
    m_slowTimer.callOnTimeout(this, &EditQueue::listAsJob);
}

void EditQueue::then(std::function<void()> action)
{
    isBusy() ? m_waiting.push_back(std::move(action)) : action();
}

void EditQueue::start(const QString& title, std::function<void(const JobControl&)> work, std::function<void()> onDone)
{
    m_run = std::make_shared<Run>(title, std::move(onDone));
    m_slowTimer.start();
    m_thread.start([this, run = m_run, work = std::move(work)] {
        work({.stop = run->stop.get_token(),
              .onProgress = [&](const Progress& progress) { run->fraction = progress.fraction; }});
        run->end.set_value();
        QMetaObject::invokeMethod(this, [this, run] {
            if (m_run == run) {
                collect();
            }
        });
    });
}

void EditQueue::collect()
{
    m_slowTimer.stop();
    // What `onDone` asks for belongs to its own edit, so it goes before those that wait.
    std::exchange(std::exchange(m_run, nullptr)->onDone, nullptr)();
    while (!isBusy() && !m_waiting.empty()) {
        const std::function<void()> action = std::move(m_waiting.front());
        m_waiting.pop_front();
        action();
    }
}

void EditQueue::listAsJob()
{
    m_jobs.submit({.title = m_run->title, .work = [run = m_run](const JobControl& job) {
                       const std::stop_callback passOn(job.stop, [&] { run->stop.request_stop(); });
                       while (!run->endsWithin(std::chrono::milliseconds(50))) {
                           job.advance("Working", run->fraction);
                       }
                   }});
}

void EditQueue::finish()
{
    while (isBusy()) {
        if (!m_run->endsWithin(std::chrono::seconds(3))) {
            m_run->stop.request_stop();
        }
        m_run->ended.wait();
        collect();
    }
}

} // namespace histolens
