#pragma once

#include "core/job/job_queue.h"
#include "core/model/model.h"
#include "core/train/trainer.h"

namespace histolens {

/// The window's one training run, of a detector or an autoencoder, and what is known of it so far.
class TrainingJob : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { Idle, Running, Stopping, Paused, Done, Failed };
    struct Request {
        QString name;
        bool isDetector = true;
        RunOptions run; ///< it must resume
        std::function<void(const JobControl&, const TrainingHooks&)> work;
    };

    /// The queue must go before this does.
    explicit TrainingJob(JobQueue& jobs) : m_jobs(jobs) {}

    State state() const { return m_state; }
    bool isUnfinished() const
    {
        return m_state == State::Running || m_state == State::Stopping || m_state == State::Paused;
    }
    const Request& request() const { return m_request; }
    const QStringList& notes() const { return m_notes; }
    const std::vector<TrainingPoint>& points() const { return m_points; }
    const QImage& preview() const { return m_preview; }
    std::optional<JobStatus> status() const { return m_jobs.job(m_job); }

    void start(Request request);
    /// Leaves a checkpoint, as closing the window does.
    void pause();
    void resume();
    /// Drops the checkpoint, and keeps the best model so far.
    void cancel();

Q_SIGNALS:
    void changed();
    void finished();
    /// It failed for want of what these annotation classes mean.
    void classesUnknown(const QStringList& names);

private:
    void post(std::function<void()> change);
    void end(const JobStatus& status);

    JobQueue& m_jobs;
    Request m_request;
    State m_state = State::Idle;
    int m_job = 0;
    bool m_isCancelled = false;
    QStringList m_notes;
    QStringList m_unknownClasses;
    std::vector<TrainingPoint> m_points;
    QImage m_preview;
};

} // namespace histolens
