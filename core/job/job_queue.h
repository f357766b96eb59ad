#pragma once

#include "core/job/job_control.h"

#include <QObject>
#include <list>
#include <memory>
#include <optional>

namespace histolens {

struct JobStatus {
    enum class State : std::uint8_t { Waiting, Running, Done, Stopped, Failed };

    int id = 0;
    QString title;
    State state = State::Waiting;
    Progress progress;
    std::optional<double> secondsLeft;
    QString failure;
};

struct JobRequest {
    QString title;
    /// What a job that takes every core works on; empty for a light job, which starts at once. Heavy jobs run one
    /// at a time at the lowest priority. One may be stopped for another and run again, so it should keep its work.
    QString heavyOwner;
    std::function<void(const JobControl&)> work;
    std::function<void(const JobStatus&)> onEnd; ///< called on the queue's thread
};

/// Runs background work, and lists it. Use it from one thread.
class JobQueue : public QObject {
    Q_OBJECT

public:
    JobQueue();
    /// Stops all jobs and waits for them, without calling their `onEnd`.
    ~JobQueue() override;

    int submit(JobRequest request);

    /// Stops a job without waiting, or drops a failed one from the list.
    void cancel(int id);
    void cancelAll();

    /// Calls `action` once this owner has no heavy job running, or at the latest when the queue goes.
    void afterJobsOf(const QString& owner, std::function<void()> action);
    /// This owner's heavy job goes first.
    void setForeground(const QString& owner);

    /// The jobs that are waiting, running or failed.
    QList<JobStatus> jobs() const;
    std::optional<JobStatus> job(int id) const;

Q_SIGNALS:
    /// Also sent a few times a second while anything runs.
    void changed();

private:
    struct Job;

    void schedule();
    void start(Job& job);
    void collect(Job& job);
    void end(Job& job, JobStatus::State state);

    std::list<Job> m_jobs;
    int m_lastId = 0;
    QString m_foreground;
};

} // namespace histolens
