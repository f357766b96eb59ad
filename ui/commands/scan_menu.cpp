#include "core/report/detect_slides.h"
#include "ui/commands/menus.h"
#include "ui/session/preferences.h"

#include <QtWidgets>

namespace histolens {
namespace {

void exportResults(Workbench& bench)
{
    const SlideDocument& document = *bench.views.document();
    const std::optional<SlideResult> result = document.scan().result();
    const auto slide = document.opened().slide;
    const auto model = std::make_shared<const Model>(document.scan().model());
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

} // namespace

void addScanMenu(Workbench& bench)
{
    using enum SlideScan::State;
    QMenu& menu = *bench.window.menuBar()->addMenu("&Scan");
    const auto isIn = [&](const QList<SlideScan::State>& states) {
        return [&bench, states] { return bench.hasSlide() && states.contains(bench.views.document()->scan().state()); };
    };
    const QString name = bench.session.model()->isBundled()
                             ? "&Scan for Lymph-Node Metastases"
                             : "&Scan with " + QString(bench.session.model()->name).replace('&', "&&");
    Commands& commands = bench.commands;
    commands.add(menu, {.id = "scan",
                        .text = name,
                        .key = {"Ctrl+R"},
                        .icon = "scan",
                        .run =
                            [&] {
                                bench.settings.setVisible(layers::heatmap, true);
                                bench.views.document()->scan().start();
                            },
                        .isEnabled =
                            [&bench, canStart = isIn({Preparing, NotStarted, Partial})] {
                                return canStart() && !bench.views.document()->keepsScan();
                            }});
    commands.add(menu, {.id = "stopScan",
                        .text = "S&top the Scan",
                        .key = {"Ctrl+."},
                        .run = [&] { bench.views.document()->scan().stop(); },
                        .isEnabled = isIn({Running})});
    commands.add(menu, {.id = "scanOnOpening",
                        .text = "Scan Every Slide on &Opening",
                        .run = [] { preferences::scanOnOpening.toggle(); },
                        .isOn = [] { return preferences::scanOnOpening.get(); }});
    menu.addSeparator();
    commands.add(menu, {.id = "export",
                        .text = "&Export Results…",
                        .key = {"Ctrl+E"},
                        .run = [&] { exportResults(bench); },
                        .isEnabled = [&] { return bench.hasSlide() && bench.views.document()->scan().hasResult(); }});
}

} // namespace histolens
