#include "ui/panels/evaluation_panel.h"

#include "core/base/text.h"
#include "core/evaluate/evaluation_files.h"
#include "core/render/overlay_style.h"
#include "core/report/detect_slides.h"
#include "ui/commands/model_actions.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/training_dialogs.h"
#include "ui/look/optional_number_field.h"
#include "ui/look/path_field.h"
#include "ui/look/plot.h"
#include "ui/look/widgets.h"

namespace histolens {

namespace {

constexpr int mostListed = 2000;

void showCurve(QCPGraph& line, const Curve& curve)
{
    const auto along = [&](double CurvePoint::* axis) {
        return curve | std::views::transform(axis) | std::ranges::to<QList<double>>();
    };
    line.setData(along(&CurvePoint::x), along(&CurvePoint::y), true);
    if (!curve.empty() && curve.back().x < frocRates.back()) {
        line.addData(frocRates.back(), curve.back().y); // the last value holds
    }
    line.parentPlot()->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace

EvaluationPanel::EvaluationPanel(Workbench& bench)
    : m_bench(bench),
      m_summary(plainLabel(
          "Compare the results of a detector with annotations, by Camelyon16's FROC and by slide-level AUC.")),
      m_export(new QPushButton("Export…")), m_tabs(new QTabWidget),
      m_froc(new Plot("False positives per slide", "Sensitivity")),
      m_roc(new Plot("False positive rate", "Sensitivity")), m_missed(new QListWidget),
      m_falsePositives(new QListWidget)
{
    m_summary->setObjectName("evaluationSummary");
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_summary->setMinimumWidth(1);
    m_missed->setObjectName("missed");
    m_falsePositives->setObjectName("falsePositives");
    m_froc->addLine({}, classColour(0));
    m_froc->xAxis->setRange(0, frocRates.back());
    m_roc->showLegend();
    m_roc->addLine("Slide score", classColour(0));
    m_roc->addLine("Maximum", classColour(1))->setPen(QPen(classColour(1), 2, Qt::DashLine));
    m_roc->xAxis->setRange(-0.01, 1);
    for (Plot* plot : {m_froc, m_roc}) {
        plot->yAxis->setRange(0, 1.02);
    }
    m_tabs->addTab(m_froc, "FROC");
    m_tabs->addTab(m_roc, "ROC");
    m_tabs->addTab(m_missed, "Missed");
    m_tabs->addTab(m_falsePositives, "False Positives");
    m_export->setEnabled(false);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row({buttonFor(bench.commands.action("evaluate"), "Evaluate…"), m_export}));
    layout->addWidget(m_summary);
    layout->addWidget(m_tabs, 1);

    connect(m_export, &QPushButton::clicked, this, &EvaluationPanel::exportResult);
    for (const auto& [list, mistakes] :
         {std::pair(m_missed, &m_result.missed), {m_falsePositives, &m_result.falsePositives}}) {
        const auto openItem = [=, this](const QListWidgetItem* item) { open(mistakes->at(list->row(item))); };
        connect(list, &QListWidget::itemClicked, this, openItem);
        connect(list, &QListWidget::itemActivated, this, openItem);
    }
}

void EvaluationPanel::ask()
{
    FormDialog dialog(m_bench.window, "Evaluate Detections", "Evaluate");
    const PathField& detections =
        dialog.add("&Detections", new PathField("Exported results, or one CSV for each slide"));
    const PathField& slides = dialog.add("&Slides", new PathField("Needed only to look at mistakes"));
    const PathField& annotations =
        dialog.add("&Annotations", new PathField("Among the slides, or in this workspace", "Archives (*.zip)"));
    const PathField& reference =
        dialog.add("&Reference table", new PathField("Says which slides are normal", "Tables (*.csv)"));
    const OptionalNumberField& scale =
        dialog.add("S&cale in µm/px", new OptionalNumberField("Only if no result or slide gives it"));
    dialog.require(detections);
    dialog.remember();
    if (dialog.ask()) {
        run({.detections = detections.path(),
             .truth = {.slides = slides.path(),
                       .annotations = annotations.path(),
                       .reference = reference.path(),
                       .workspace = m_bench.session.workspace().folder()},
             .mpp = scale.value()});
    }
}

void EvaluationPanel::run(const EvaluateOptions& options)
{
    const auto outcome = std::make_shared<std::pair<Evaluation, QStringList>>();
    const auto work = [=](const JobControl& job) {
        try {
            outcome->first = evaluate(options, job);
        } catch (const UnknownClasses& unknown) {
            outcome->second = *unknown.names;
        }
    };
    m_bench.session.runJob("Evaluating", work, [=, this] {
        if (EvaluateOptions answered = options; outcome->second.isEmpty()) {
            m_result = outcome->first;
            showResult();
        } else if (askForRoles(m_bench.window, outcome->second, answered.truth.roles)) {
            run(answered);
        }
    });
}

void EvaluationPanel::showResult()
{
    m_summary->setText((QStringList{summaryText(m_result)} + m_result.notices).join('\n'));
    showCurve(*m_froc->graph(0), m_result.froc.curve);
    showCurve(*m_roc->graph(0), m_result.auc.curve);
    showCurve(*m_roc->graph(1), m_result.aucOfMaximum.curve);
    listMistakes(*m_missed, m_result.missed, lengthText);
    listMistakes(*m_falsePositives, m_result.falsePositives,
                 [](double score) { return QString("score %1").arg(score, 0, 'f', 3); });
    m_export->setEnabled(true);
    showPanel(m_bench, "Evaluation");
}

void EvaluationPanel::listMistakes(QListWidget& list, const std::vector<Mistake>& mistakes,
                                   const std::function<QString(double)>& valueText)
{
    list.clear();
    list.setUniformItemSizes(true);
    list.setToolTip(std::ssize(mistakes) > mostListed ? QString("The first %1. Export writes them all.").arg(mostListed)
                                                      : QString());
    for (const Mistake& mistake : mistakes | std::views::take(mostListed)) {
        list.addItem(mistake.slide + "  ·  " + valueText(mistake.value));
    }
}

void EvaluationPanel::open(const Mistake& mistake)
{
    if (mistake.path.isEmpty()) {
        Q_EMIT m_bench.session.notice(
            {.text = "The slide " + mistake.slide + " is not at hand. Evaluate again with the folder of slides."});
        return;
    }
    m_bench.opener.openAt(mistake.path, Level0Rect::around(mistake.place, 0), std::max(500.0, 1.5 * mistake.value));
}

void EvaluationPanel::exportResult()
{
    const QString folder = QFileDialog::getExistingDirectory(this, "Export the Evaluation into a New Folder Here");
    if (folder.isEmpty()) {
        return;
    }
    const QString own = unusedResultFolder("evaluation", folder);
    m_bench.session.runJob(
        "Exporting the evaluation", [own, result = m_result](const JobControl&) { writeEvaluation(own, result); },
        [own, &session = m_bench.session] { Q_EMIT session.notice({.text = "The evaluation is in " + own + '.'}); });
}

} // namespace histolens
