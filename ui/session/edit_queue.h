#pragma once

#include "core/job/job_queue.h"

#include <QThreadPool>
#include <QTimer>
#include <deque>

namespace histolens {

/// Runs a slide's edits away from the window's thread, strictly in the order in which the user made them.
/// One that takes long is listed among the jobs, where it can be cancelled.
class EditQueue : public QObject {
    Q_OBJECT

public:
    explicit EditQueue(JobQueue& jobs);

    /// Calls `action` on this thread, once all that was asked before it is done. It may `start` work.
    void then(std::function<void()> action);
    /// For an action to call. `work` must not throw; `onDone` runs on this thread before the next action.
    void start(const QString& title, std::function<void(const JobControl&)> work, std::function<void()> onDone);
    bool isBusy() const { return m_run != nullptr; }
    /// Does all that waits, and returns when it is done. Work that goes on for seconds is stopped.
    void finish();

private:
    struct Run;
    void collect();
    void listAsJob();

    JobQueue& m_jobs;
    std::deque<std::function<void()>> m_waiting;
    std::shared_ptr<Run> m_run;
    QTimer m_slowTimer;
    QThreadPool m_thread;
};

} // namespace histolens
