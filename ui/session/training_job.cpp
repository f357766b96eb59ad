#include "ui/session/training_job.h"

#include "core/evaluate/outlines.h"
#include <QFile>

namespace histolens {

void TrainingJob::start(Request request)
{
    m_request = std::move(request);
    m_preview = {};
    resume();
}

void TrainingJob::post(std::function<void()> change)
{
    QMetaObject::invokeMethod(
        this,
        [this, change = std::move(change)] {
            change();
            Q_EMIT changed();
        },
        Qt::QueuedConnection);
}

void TrainingJob::resume()
{
    const TrainingHooks hooks{
        .onNote = [this](const QString& text) { post([=, this] { m_notes.append(text); }); },
        .onPoint = [this](const TrainingPoint& point) { post([=, this] { m_points.push_back(point); }); },
        .onPreview = [this](const QImage& image) { post([=, this] { m_preview = image; }); }};
    // A scan of the open slide goes first, after which this runs again from its checkpoint.
    const auto work = [this, hooks, train = m_request.work](const JobControl& job) {
        post([this] {
            m_notes.clear();
            m_points.clear();
        });
        try {
            train(job, hooks);
        } catch (const UnknownClasses& unknown) {
            post([this, names = *unknown.names] { m_unknownClasses = names; });
            throw;
        }
    };
    m_state = State::Running;
    m_isCancelled = false;
    m_job = m_jobs.submit({.title = "Training " + m_request.name,
                           .heavyOwner = "training",
                           .work = work,
                           .onEnd = [this](const JobStatus& status) { end(status); }});
    Q_EMIT changed();
}

void TrainingJob::pause()
{
    m_state = State::Stopping;
    m_jobs.cancel(m_job);
    Q_EMIT changed();
}

void TrainingJob::cancel()
{
    m_isCancelled = true;
    m_state == State::Paused ? end({.state = JobStatus::State::Stopped}) : pause();
}

void TrainingJob::end(const JobStatus& status)
{
    if (status.state == JobStatus::State::Stopped && m_isCancelled) {
        QFile::remove(m_request.run.checkpointPath());
        m_notes.append(QFile::exists(m_request.run.out) ? "Cancelled. The best model so far is in the library."
                                                        : "Cancelled.");
        m_state = State::Idle;
    } else if (status.state == JobStatus::State::Failed) {
        m_notes.append(status.failure);
        m_state = State::Failed;
        post([this, job = status.id] { m_jobs.cancel(job); }); // the panel tells of it
    } else {
        m_state = status.state == JobStatus::State::Done ? State::Done : State::Paused;
    }
    Q_EMIT changed();
    Q_EMIT finished();
    if (!m_unknownClasses.isEmpty()) {
        Q_EMIT classesUnknown(std::exchange(m_unknownClasses, {}));
    }
}

} // namespace histolens
