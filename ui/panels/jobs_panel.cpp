#include "ui/look/icons.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {
namespace {

QString detailText(const JobStatus& job)
{
    if (job.state == JobStatus::State::Failed) {
        return "Failed: " + job.failure;
    }
    if (job.state == JobStatus::State::Waiting) {
        return "Waiting";
    }
    if (job.progress.stage.isEmpty()) {
        return "Working…";
    }
    return QString("%1%").arg(qFloor(100 * job.progress.fraction)) +
           (job.secondsLeft ? ", " + timeLeftText(*job.secondsLeft) : "");
}

class JobRow : public QWidget {
public:
    JobRow(JobQueue& jobs, const JobStatus& job)
    {
        setObjectName("job");
        QLabel* title = plainLabel(job.title);
        title->setMinimumWidth(1);
        m_detail->setMinimumWidth(1);
        m_progress->setTextVisible(false);
        m_progress->setFixedHeight(8);
        m_cancel->setIcon(themedIcon("close"));
        m_cancel->setAutoRaise(true);
        m_cancel->setMinimumSize(m_cancel->sizeHint());
        connect(m_cancel, &QToolButton::clicked, this, [&jobs, id = job.id] { jobs.cancel(id); });
        auto* layout = new QGridLayout(this);
        layout->setContentsMargins(0, 0, 0, 4);
        layout->setSpacing(2);
        layout->addWidget(title, 0, 0);
        layout->addWidget(m_cancel, 0, 1, Qt::AlignTop);
        layout->addWidget(m_progress, 1, 0, 1, 2);
        layout->addWidget(m_detail, 2, 0, 1, 2);
    }

    void showStatus(const JobStatus& job)
    {
        const bool hasFailed = job.state == JobStatus::State::Failed;
        m_progress->setVisible(!hasFailed);
        m_progress->setValue(qRound(100 * job.progress.fraction));
        m_detail->setText(detailText(job));
        m_cancel->setToolTip(hasFailed ? "Dismiss" : "Cancel");
    }

private:
    QProgressBar* m_progress = new QProgressBar;
    QLabel* m_detail = dimLabel();
    QToolButton* m_cancel = new QToolButton;
};

class JobsPanel : public QWidget {
public:
    explicit JobsPanel(JobQueue& jobs) : m_jobs(jobs)
    {
        m_layout->addWidget(m_idle);
        m_layout->addStretch();
        // A job that ends within this time never flickers into the list.
        auto* delay = new QTimer(this);
        delay->setSingleShot(true);
        delay->setInterval(200);
        connect(delay, &QTimer::timeout, this, &JobsPanel::refresh);
        connect(&jobs, &JobQueue::changed, delay, [delay] {
            if (!delay->isActive()) {
                delay->start();
            }
        });
    }

private:
    void refresh()
    {
        QHash<int, JobRow*> ended = std::exchange(m_rows, {});
        for (const JobStatus& job : m_jobs.jobs()) {
            JobRow* row = ended.take(job.id);
            if (row == nullptr) {
                row = new JobRow(m_jobs, job);
                m_layout->insertWidget(m_layout->count() - 1, row);
            }
            row->showStatus(job);
            m_rows[job.id] = row;
        }
        qDeleteAll(ended);
        m_idle->setVisible(m_rows.isEmpty());
    }

    JobQueue& m_jobs;
    QVBoxLayout* m_layout = new QVBoxLayout(this);
    QLabel* m_idle = dimLabel("Nothing is running.");
    QHash<int, JobRow*> m_rows;
};

} // namespace

QWidget* makeJobsPanel(Workbench& bench)
{
    return new JobsPanel(bench.session.jobs());
}

} // namespace histolens
