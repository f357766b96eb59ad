#include "core/report/detect_slides.h"
#include "ui/commands/menus.h"
#include "ui/session/preferences.h"

#include "core/annotation/regions.h"
#include "core/evaluate/classification.h"
#include "core/model/model_checks.h"
#include "core/probe/roi_features.h"
#include "ui/commands/model_actions.h"
#include "ui/dialogs/model_dialogs.h"
#include <QtWidgets>

namespace histolens {
namespace {

void exportResults(Workbench& bench)
{
    const SlideDocument& document = *bench.views.document();
    const std::optional<SlideResult> result = bench.views.active().scan().result();
    const auto slide = document.opened().slide;
    const auto model = std::make_shared<const Model>(bench.views.active().scan().model());
    const QString parent = QFileDialog::getExistingDirectory(&bench.window, "Export Results into a New Folder Here");
    if (parent.isEmpty() || !result) {
        return;
    }
    const auto folder = std::make_shared<QString>();
    bench.session.runJob(
        "Exporting results",
        [=](const JobControl&) {
            *folder = unusedResultFolder(slide->path(), parent);
            writeResult(*folder, *slide, *model, *result, 0);
        },
        [&bench, folder] { Q_EMIT bench.session.notice({.text = "The results are in " + *folder + '.'}); });
}

std::vector<Geometry> selectedAreas(const Workbench& bench)
{
    return bench.hasSlide() ? areasOf(bench.views.document()->shapes().selected()) : std::vector<Geometry>();
}

void classifyByModel(Workbench& bench)
{
    constexpr int mostNamed = 6;
    const SlideDocument& document = *bench.views.document();
    std::vector<Roi> rois;
    for (const Geometry& area : selectedAreas(bench) | std::views::take(mostNamed + 1)) {
        rois.push_back(
            {.path = document.slide().path(), .area = area, .mpp = document.info().mpp.transform(&Mpp::mean)});
    }
    const auto text = std::make_shared<QString>();
    const auto work = [=, model = bench.session.model()](const JobControl& job) {
        const cv::Mat1d shares = classifyRois(rois, *model, {}, job);
        QStringList parts;
        for (int row = 0; row < std::min(shares.rows, mostNamed); ++row) {
            const int best = likeliestOf(shares, row);
            parts.append(model->classes[best] + QString(" (%1)").arg(shares(row, best), 0, 'f', 2));
        }
        *text = model->name + (shares.rows == 1 ? " takes it for " : " takes them, in the order of the list, for ") +
                parts.join(", ") + (shares.rows > mostNamed ? "…" : ".");
    };

    bench.session.runJob("Classifying", work, [&bench, text] { Q_EMIT bench.session.notice({.text = *text}); });
}

void changeDetail(Workbench& bench)
{
    const std::shared_ptr<const Model> model = bench.session.model();
    if (const std::optional<ModelSettings> detail = askScanDetail(bench.window, *model)) {
        Model changed = *model;
        applySettings(changed, *detail);
        bench.session.setModel(changed);
    }
}

void addModelCommands(Workbench& bench, QMenu& menu)
{
    const auto add = [&bench] {
        if (const auto addition = askWhatToAdd(bench.window)) {
            addToLibrary(bench, *addition, [&bench](const ModelSummary&) { showPanel(bench, "Models"); });
        }
    };
    bench.commands.add(
        menu, {.id = "chooseModel", .text = "Choose or Compare &Models", .run = [&] { showPanel(bench, "Models"); }});
    bench.commands.add(menu, {.id = "addModel", .text = "&Add a Model…", .run = add});
    bench.commands.add(menu, {.id = "scanDetail",
                              .text = "Stride and Orie&ntations…",
                              .run = [&] { changeDetail(bench); },
                              .isEnabled = [&] { return !bench.session.model()->scansInOnePass(); }});
}

} // namespace

QString scanTitle(const Model& model)
{
    return model.isBundled() ? "Scan for Lymph-Node Metastases" : "Scan with " + QString(model.name).replace('&', "&&");
}

void addScanMenu(Workbench& bench)
{
    using enum SlideScan::State;
    QMenu& menu = *bench.window.menuBar()->addMenu("&Scan");
    const auto isIn = [&](const QList<SlideScan::State>& states) {
        return [&bench, states] { return bench.hasSlide() && states.contains(bench.views.active().scan().state()); };
    };
    const auto canStart = [&bench, isOpen = isIn({Preparing, NotStarted, Partial})] {
        return isOpen() && (bench.views.active().showsComparison() || !bench.views.document()->keepsScan());
    };
    const auto start = [&bench](std::vector<Geometry> regions) {
        bench.settings.setVisible(layers::heatmap, true);
        bench.views.active().scan().start(std::move(regions));
    };
    const auto hasAreas = [&bench] {
        return bench.hasSlide() && std::ranges::any_of(bench.views.document()->shapes().selected(),
                                                       [](const ShapePtr& one) { return one->geometry.isArea(); });
    };
    Commands& commands = bench.commands;
    QAction* scan = commands.add(menu, {.id = "scan",
                                        .text = '&' + scanTitle(*bench.session.model()),
                                        .key = {"Ctrl+R"},
                                        .icon = "scan",
                                        .run = [start] { start({}); },
                                        .isEnabled = canStart});
    QObject::connect(&bench.session, &Session::modelChanged, scan, [&bench, scan] {
        scan->setText('&' + scanTitle(*bench.session.model()));
        scan->setToolTip({});
        bench.commands.refresh();
    });
    commands.add(menu, {.id = "scanSelected",
                        .text = "Scan Only the Se&lected Areas",
                        .run = [&bench, start] { start(selectedAreas(bench)); },
                        .isEnabled = [=] { return hasAreas() && canStart(); }});
    commands.add(menu, {.id = "classifyAreas",
                        .text = "&Classify the Selected Areas",
                        .run = [&] { classifyByModel(bench); },
                        .isEnabled = [=, &bench] { return hasAreas() && bench.session.model()->hasFeatures(); }});
    commands.add(menu, {.id = "stopScan",
                        .text = "S&top the Scan",
                        .key = {"Ctrl+."},
                        .run = [&] { bench.views.active().scan().stop(); },
                        .isEnabled = isIn({Running})});
    commands.add(menu, {.id = "scanOnOpening",
                        .text = "Scan Every Slide on &Opening",
                        .run = [] { preferences::scanOnOpening.toggle(); },
                        .isOn = [] { return preferences::scanOnOpening.get(); }});
    menu.addSeparator();
    addModelCommands(bench, menu);
    menu.addSeparator();
    commands.add(menu, {.id = "export",
                        .text = "&Export Results…",
                        .key = {"Ctrl+E"},
                        .run = [&] { exportResults(bench); },
                        .isEnabled = [&] { return bench.hasSlide() && bench.views.active().scan().hasResult(); }});
}

} // namespace histolens
