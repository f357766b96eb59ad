#include "ui/panels/probe_panel.h"

#include "core/base/files.h"
#include "core/probe/probe_files.h"
#include "core/render/overlay_style.h"
#include "ui/commands/model_actions.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/gallery.h"
#include "ui/look/optional_number_field.h"
#include "ui/look/path_field.h"
#include "ui/look/widgets.h"
#include "ui/panels/model_box.h"
#include <QCheckBox>
#include <QHeaderView>
#include <QMainWindow>
#include <QPushButton>
#include <QTableWidget>

namespace histolens {

ProbePanel::ProbePanel(Workbench& bench)
    : m_bench(bench), m_scores(headingLabel({})),
      m_protocol(dimLabel("A probe is a small classifier on the features of a frozen encoder.")),
      m_matrix(new QTableWidget), m_cell(dimLabel()), m_gallery(new Gallery), m_use(new QPushButton("Scan with It")),
      m_export(new QPushButton("Export…"))
{
    m_scores->setObjectName("probeScores");
    m_matrix->setObjectName("confusion");
    m_matrix->setAccessibleName("Confusion matrix");
    m_matrix->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_matrix->setSelectionMode(QAbstractItemView::SingleSelection);
    m_matrix->setTabKeyNavigation(false);
    m_matrix->horizontalHeader()->setMinimumSectionSize(2 * fontMetrics().height());
    m_matrix->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_matrix->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_gallery->setObjectName("probeGallery");
    m_use->setEnabled(false);
    m_export->setEnabled(false);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row({buttonFor(bench.commands.action("probe"), "Fit a Probe…"), m_use, m_export}));
    for (QWidget* part : std::initializer_list<QWidget*>{m_scores, m_protocol, m_matrix, m_cell}) {
        layout->addWidget(part);
    }
    layout->addWidget(m_gallery, 1);

    connect(m_matrix, &QTableWidget::currentCellChanged, this, &ProbePanel::showCell);
    connect(m_export, &QPushButton::clicked, this, &ProbePanel::exportPredictions);
    connect(m_use, &QPushButton::clicked, this, [this] {
        const auto& models = m_bench.session.shelf().models();
        if (const auto found = std::ranges::find(models, m_modelPath, &ModelSummary::path); found != models.end()) {
            useModel(m_bench, *found, ModelUse::Scan);
        }
    });
    connect(m_gallery, &Gallery::chosen, this,
            [&bench](const Roi& roi) { bench.opener.openAt(roi.path, roi.area.box()); });
}

void ProbePanel::ask()
{
    FormDialog dialog(m_bench.window, "Fit a Probe", "Fit");
    const PathField& examples =
        dialog.add("E&xamples", new PathField("The annotations in this workspace", "Tables (*.csv)"));
    dialog.add("", dimLabel("Or class folders, a CSV of paths and labels, exported ROIs, BRACS or BACH."));
    const OptionalNumberField& scale =
        dialog.add("&Scale in µm/px", new OptionalNumberField("Only if no table or slide gives it"));
    ModelBox& encoder = dialog.add("&Encoder", new ModelBox(m_bench.session.shelf(), &ModelSummary::hasFeatures));
    dialog.add("", makeEncoderOffer(m_bench, encoder));
    const QCheckBox& tiles = dialog.add("", new QCheckBox("Cover each ROI with &tiles, rather than resize it"));
    const QCheckBox& merges = dialog.add("", new QCheckBox("Take &BRACS as three types"));
    QComboBox& head = dialog.add("&Head", new QComboBox);
    head.addItems({"One hidden layer", "Linear"});
    QComboBox& split = dialog.add("S&plit", new QComboBox);
    split.addItems({"By slide or patient, where they are known", "At random, as in the paper", "The data set's own"});
    const QLineEdit& name = dialog.add("&Name", new QLineEdit("my-probe"));
    dialog.remember();
    if (!dialog.ask()) {
        return;
    }
    const ProbeOptions options{
        .source = {.path = examples.path().isEmpty() ? m_bench.session.workspace().folder() : examples.path(),
                   .mpp = scale.value(),
                   .mergesBracs = merges.isChecked()},
        .embedding = {.isTiled = tiles.isChecked()},
        .head = static_cast<HeadKind>(head.currentIndex()),
        .splitting =
            split.currentIndex() == 0 ? std::nullopt : std::optional(static_cast<Splitting>(split.currentIndex())),
        .out = name.text().trimmed().isEmpty() ? QString() : unusedLibraryPath(name.text().trimmed())};
    const auto result = std::make_shared<ProbeResult>();
    const auto work = [=, source = encoder.path()](const JobControl& job) {
        *result = probe(loadEncoder(source), options, job);
    };
    m_bench.session.runJob("Fitting a probe", work, [=, this] {
        m_matrix->setCurrentItem(nullptr);
        m_result = *result;
        m_modelPath = options.out;
        m_bench.session.shelf().reload();
        showResult();
    });
}

void ProbePanel::showResult()
{
    m_scores->setText("Weighted F1 " + spreadText(m_result.weightedF1) + ", AUC " + spreadText(m_result.auc));
    m_protocol->setText(
        protocolText(m_result) +
        (m_modelPath.isEmpty() ? "" : " It is in the library as “" + QFileInfo(m_modelPath).completeBaseName() + "”."));
    const cv::Mat1i counts = m_result.confusion();
    m_matrix->setRowCount(counts.rows);
    m_matrix->setColumnCount(counts.cols + 1);
    m_matrix->setHorizontalHeaderItem(counts.cols, new QTableWidgetItem("F1"));
    for (int actual = 0; actual < counts.rows; ++actual) {
        m_matrix->setHorizontalHeaderItem(actual, new QTableWidgetItem(QString::number(actual + 1)));
        m_matrix->setVerticalHeaderItem(
            actual, new QTableWidgetItem(QString("%1  ").arg(actual + 1) +
                                         fontMetrics().elidedText(m_result.classes[actual], Qt::ElideRight, 120)));
        for (int column = 0; column <= counts.cols; ++column) {
            const double share =
                column < counts.cols ? counts(actual, column) / std::max(1.0, cv::sum(counts.row(actual))[0]) : 0;
            auto* item = new QTableWidgetItem(column < counts.cols ? QString::number(qRound(100 * share))
                                                                   : QString::number(m_result.f1[actual].mean, 'f', 2));
            QColor shade = classColour(actual == column ? 0 : 4);
            shade.setAlphaF(static_cast<float>(0.6 * std::sqrt(share)));
            item->setBackground(shade);
            item->setTextAlignment(Qt::AlignCenter);
            item->setToolTip(column < counts.cols ? QString() : spreadText(m_result.f1[actual]));
            m_matrix->setItem(actual, column, item);
        }
    }
    m_matrix->setFixedHeight(std::min(counts.rows, 10) * m_matrix->verticalHeader()->defaultSectionSize() +
                             m_matrix->horizontalHeader()->sizeHint().height() + 4);
    m_use->setEnabled(!m_modelPath.isEmpty());
    m_export->setEnabled(true);
    showCell(-1, -1);
    showPanel(m_bench, "Probe");
}

void ProbePanel::showCell(int actual, int predicted)
{
    constexpr int mostShown = 60;
    if (actual < 0 || predicted >= m_result.classes.size()) {
        m_cell->setText(
            "Each row is a true class, in percent by what it was taken for. Click a cell to see its examples.");
        m_gallery->showEntries({});
        return;
    }
    std::vector<std::pair<double, int>> found;
    for (int item = 0; item < m_result.votes.rows; ++item) {
        if (m_result.labels[item] == actual && m_result.votes(item, predicted) > 0) {
            found.emplace_back(m_result.votes(item, predicted) / cv::sum(m_result.votes.row(item))[0], item);
        }
    }
    std::ranges::sort(found, std::greater());
    std::vector<Gallery::Entry> entries;
    for (const auto& [share, item] : found | std::views::take(mostShown)) {
        entries.push_back({.roi = m_result.items[item].roi, .caption = QString("%1%").arg(qRound(100 * share))});
    }
    m_cell->setText(QString::number(found.size()) + " of " + m_result.classes[actual] + " taken for " +
                    m_result.classes[predicted] + ", with how often:");
    m_gallery->showEntries(std::move(entries));
}

void ProbePanel::exportPredictions()
{
    if (const QString path =
            askWhereToSave(*this, "Export the Held-Out Predictions", "predictions.csv", {"Table (*.csv)"});
        !path.isEmpty()) {
        m_bench.session.runJob("Exporting predictions", [path, result = m_result](const JobControl&) {
            writeFile(path, predictionTable(result));
        });
    }
}

} // namespace histolens
