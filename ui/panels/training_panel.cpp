#include "core/render/overlay_style.h"
#include "ui/commands/model_actions.h"
#include "ui/look/plot.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

namespace histolens {

namespace {

/// Rows of windows at the panel's width, with a caption over each row.
class Samples : public QWidget {
public:
    void showRows(const QImage& image, const QStringList& captions)
    {
        m_image = image;
        m_captions = captions;
        fit();
        update();
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { fit(); }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        const auto rows = static_cast<double>(m_captions.size());
        for (double index = 0; const QString& caption : m_captions) {
            const QRectF area(0, index * height() / rows, width(), height() / rows);
            painter.drawText(area.adjusted(0, 0, margin() - width(), 0), Qt::AlignVCenter | Qt::TextWordWrap, caption);
            ++index;
        }
        painter.drawImage(rect().adjusted(margin(), 0, 0, 0), m_image);
    }

private:
    int margin() const { return fontMetrics().horizontalAdvance("Contrastive "); }
    void fit()
    {
        setFixedHeight(m_image.isNull() ? 0 : std::max(0, width() - margin()) * m_image.height() / m_image.width());
    }

    QImage m_image;
    QStringList m_captions;
};

class TrainingPanel : public QWidget {
public:
    explicit TrainingPanel(Workbench& bench) : m_bench(bench), m_job(bench.session.training())
    {
        m_plot->setObjectName("trainingCurves");
        m_plot->showLegend();
        m_plot->addLine({}, classColour(0));
        m_plot->addLine("Contrastive", classColour(1));
        m_plot->addLine("Validation AUC", classColour(2), m_plot->yAxis2)
            ->setScatterStyle({QCPScatterStyle::ssDisc, 6});
        m_plot->yAxis2->setLabel("AUC");
        m_plot->yAxis2->setRange(0.5, 1.01);
        m_status->setObjectName("trainingStatus");
        m_notes->setObjectName("trainingNotes");
        m_notes->setMinimumWidth(1);
        m_notes->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_samples->setObjectName("trainingSamples");

        auto* layout = new QVBoxLayout(this);
        layout->addLayout(row({buttonFor(bench.commands.action("train"), "Train a Detector…"),
                               buttonFor(bench.commands.action("pretrain"), "Pretrain an Encoder…")}));
        layout->addWidget(m_status);
        layout->addLayout(row({m_pause, m_cancel, m_use}));
        layout->addWidget(m_plot, 1);
        layout->addWidget(m_samples);
        layout->addWidget(m_notes);

        connect(m_pause, &QPushButton::clicked, this,
                [this] { m_job.state() == TrainingJob::State::Paused ? m_job.resume() : m_job.pause(); });
        connect(m_cancel, &QPushButton::clicked, &m_job, &TrainingJob::cancel);
        connect(m_use, &QPushButton::clicked, this, &TrainingPanel::useResult);
        connect(&m_job, &TrainingJob::changed, this, &TrainingPanel::showJob);
        connect(&bench.session.jobs(), &JobQueue::changed, this, &TrainingPanel::showStatus);
        showJob();
    }

private:
    QString statusText() const
    {
        const QString name = "“" + m_job.request().name + "”";
        const std::optional<JobStatus> job = m_job.status();
        if (m_job.state() == TrainingJob::State::Running && job && job->state == JobStatus::State::Running) {
            return job->progress.stage + QString(", %1%").arg(qFloor(100 * job->progress.fraction)) +
                   (job->secondsLeft ? ", " + timeLeftText(*job->secondsLeft) : "");
        }
        const std::array texts{QString("Nothing is being trained."),
                               name + " waits for a scan.",
                               QString("Stopping…"),
                               name + " is paused.",
                               name + " is in the library.",
                               name + " failed."};
        return texts.at(static_cast<std::size_t>(m_job.state()));
    }

    void showStatus()
    {
        m_status->setText(statusText());
        m_pause->setText(m_job.state() == TrainingJob::State::Paused ? "Resume" : "Pause");
        for (QPushButton* button : {m_pause, m_cancel}) {
            button->setVisible(m_job.isUnfinished());
            button->setEnabled(m_job.state() != TrainingJob::State::Stopping);
        }
        m_use->setText(m_job.request().isDetector ? "Scan with It" : "Probe It…");
        m_use->setVisible(m_job.state() == TrainingJob::State::Done);
    }

    void showJob()
    {
        const bool isDetector = m_job.request().isDetector;
        std::array<QList<double>, 3> steps;
        std::array<QList<double>, 3> values;
        for (const TrainingPoint& point : m_job.points()) {
            for (std::size_t line = 0;
                 const std::optional<double> value :
                 {std::optional(point.losses.main), point.losses.contrastive, point.validationAuc}) {
                if (value) {
                    steps.at(line).append(point.step);
                    values.at(line).append(*value);
                }
                ++line;
            }
        }
        m_plot->graph(0)->setName(isDetector ? "Cross-entropy" : "Pixel MSE");
        m_plot->legend->clearItems();
        for (int line = 0; line < 3; ++line) {
            m_plot->graph(line)->setData(steps.at(line), values.at(line), true);
            if (line == 0 || !steps.at(line).isEmpty()) {
                m_plot->graph(line)->addToLegend();
            }
        }
        m_plot->xAxis->setRange(0, std::max(1, m_job.request().run.steps));
        m_plot->yAxis->setRange(0, 1.05 * std::ranges::max(values[0] + values[1] + QList{0.1}));
        m_plot->yAxis2->setVisible(!steps[2].isEmpty());
        m_plot->replot(QCustomPlot::rpQueuedReplot);
        const QImage& preview = m_job.preview();
        const QStringList captions =
            isDetector ? QStringList{"Drawn", "Varied", "Contrastive"} : QStringList{"Original", "Masked", "Rebuilt"};
        m_samples->showRows(preview, captions.first(isDetector && steps[1].isEmpty() ? 2 : 3));
        m_notes->setText(m_job.notes().join('\n'));
        showStatus();
    }

    void useResult()
    {
        const auto& models = m_bench.session.shelf().models();
        const auto found = std::ranges::find(models, m_job.request().run.out, &ModelSummary::path);
        if (found != models.end() && m_job.request().isDetector) {
            useModel(m_bench, *found, ModelUse::Scan);
        } else if (found != models.end()) {
            QSettings().setValue("forms/Fit a Probe/Encoder", found->name);
            m_bench.commands.action("probe")->trigger();
        }
    }

    Workbench& m_bench;
    TrainingJob& m_job;
    QLabel* m_status = headingLabel({});
    QPushButton* m_pause = new QPushButton;
    QPushButton* m_cancel = new QPushButton("Cancel");
    QPushButton* m_use = new QPushButton;
    Plot* m_plot = new Plot("Step", "Loss");
    Samples* m_samples = new Samples;
    QLabel* m_notes = dimLabel();
};

} // namespace

QWidget* makeTrainingPanel(Workbench& bench)
{
    return new TrainingPanel(bench);
}

} // namespace histolens
