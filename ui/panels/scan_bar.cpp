#include "core/base/text.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include "ui/commands/menus.h"
#include <QtWidgets>

namespace histolens {
namespace {

using enum SlideScan::State;

QString outcomeText(const SlideScan& scan)
{
    const Analysis& analysis = scan.analysis();
    const Coverage& coverage = analysis.coverage;
    if (coverage.analysedMm2 == 0) {
        return coverage.unreadableMm2 > 0 ? "None of the tissue can be read."
                                          : "No tissue was found, so nothing was analysed.";
    }
    QString text = countText(std::ssize(analysis.findings.candidates), "candidate") +
                   QString(" in %1 mm², slide score %2.")
                       .arg(coverage.analysedMm2, 0, 'f', 1)
                       .arg(analysis.findings.slideScore, 0, 'f', 2);
    if (!scan.hasFindings()) {
        text = QString("Classes mapped in %1 mm². The model has no tumour class.").arg(coverage.analysedMm2, 0, 'f', 1);
    }
    if (coverage.unreadableMm2 > 0) {
        text += QString(" %1 mm² is unreadable.").arg(coverage.unreadableMm2, 0, 'g', 2);
    }
    return text;
}

QString statusText(const SlideScan& scan, const std::optional<JobStatus>& job)
{
    const int percent = scan.hasMap() ? qFloor(100 * scan.analysis().coverage.scannedShare()) : 0;
    switch (scan.state()) {
    case Preparing:
    case NotStarted:
        return "Not scanned.";
    case Refused:
        return "This slide cannot be scanned.";
    case Running:
        if (job && job->state == JobStatus::State::Waiting) {
            return "Waiting for another scan to pause…";
        }
        return (job && !job->progress.stage.isEmpty() && job->progress.stage != "Scanning"
                    ? job->progress.stage + QString(", %1%").arg(qFloor(100 * job->progress.fraction))
                    : QString("Scanning, %1%").arg(percent)) +
               (job && job->secondsLeft ? ", " + timeLeftText(*job->secondsLeft) : "");
    case Partial:
        return scan.isRegionDone() ? "Only the selected areas were scanned. The rest is not analysed."
                                   : QString("Stopped at %1%. The rest is not analysed.").arg(percent);
    case Complete:
        return outcomeText(scan);
    }
    return {};
}

class ScanBar : public QWidget {
public:
    explicit ScanBar(Workbench& bench)
        : m_bench(bench), m_start(mainButtonFor(bench.commands.action("scan"), {})),
          m_stop(buttonFor(bench.commands.action("stopScan"), "Stop")),
          m_setScale(buttonFor(bench.commands.action("setScale"), "Set Scale…")),
          m_export(buttonFor(bench.commands.action("export"), "Export…"))
    {
        setObjectName("scanBar");
        m_start->setObjectName("scanButton");
        m_status->setObjectName("scanStatus");
        m_status->setWordWrap(false);
        m_status->setMinimumWidth(1); // a long name must not widen the window
        m_detail->setMinimumWidth(1);
        m_detail->setObjectName("scanDetail");
        m_progress->setTextVisible(false);
        m_progress->setFixedSize(140, 10);
        auto* texts = new QVBoxLayout;
        texts->setSpacing(0);
        texts->addWidget(m_status);
        texts->addWidget(m_detail);
        QHBoxLayout* layout = row({m_progress, m_stop, m_setScale, m_export, m_start});
        layout->insertLayout(0, texts, 1);
        layout->setContentsMargins(10, 5, 8, 5);
        setLayout(layout);
        // The same in every state, so that the slide never jumps.
        setMinimumHeight(std::max(m_start->sizeHint().height(), 2 * fontMetrics().height() + 2) + 10);
        connect(&bench.views, &ViewGrid::changed, this, &ScanBar::refresh);
        connect(&bench.session.jobs(), &JobQueue::changed, this, &ScanBar::refresh);
        refresh();
    }

private:
    void refresh()
    {
        const SlideDocument* document = m_bench.views.document();
        const SlideScan* scan = document != nullptr ? &m_bench.views.active().scan() : nullptr;
        const Model& model = scan != nullptr ? scan->model() : *m_bench.session.model();
        const SlideScan::State state = scan != nullptr ? scan->state() : NotStarted;
        m_status->setText(scan != nullptr ? statusText(*scan, m_bench.session.jobs().job(scan->job())) : "");
        m_detail->setText(
            scan != nullptr && !scan->problem().isEmpty()
                ? scan->problem()
                : ((model.isBundled() ? QString() : model.name + ". ") + model.scope + " For research use.")
                      .simplified());
        m_progress->setValue(scan != nullptr && scan->hasMap() ? qRound(100 * scan->analysis().coverage.scannedShare())
                                                               : 0);
        m_progress->setVisible(state == Running);
        m_stop->setVisible(state == Running);
        m_setScale->setVisible(state == Refused && document->reviewer().review().isHe());
        m_export->setVisible(state == Complete || (scan != nullptr && scan->isRegionDone()));
        m_start->setVisible(state == Preparing || state == NotStarted || state == Partial);
        m_start->setText(state == Partial ? "Resume the Scan" : scanTitle(model));
    }

    Workbench& m_bench;
    QLabel* m_status = headingLabel({});
    QLabel* m_detail = dimLabel();
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_start;
    QPushButton* m_stop;
    QPushButton* m_setScale;
    QPushButton* m_export;
};

} // namespace

QWidget* makeScanBar(Workbench& bench)
{
    return new ScanBar(bench);
}

} // namespace histolens
