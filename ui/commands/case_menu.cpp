#include "core/base/text.h"
#include "core/report/case_reports.h"
#include "core/review/review_store.h"
#include "core/roi/export_rois.h"
#include "core/slide/open_source.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/review_dialogs.h"
#include "ui/session/preferences.h"
#include "ui/session/shape_exchange.h"

#include <QCheckBox>
#include <QDesktopServices>
#include <QDockWidget>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QStatusBar>

namespace histolens {

namespace {

const Case* openCase(const Workbench& bench)
{
    return bench.hasSlide() ? bench.session.worklist().caseOf(bench.views.document()->key()) : nullptr;
}

void stepThroughSlides(Workbench& bench, int step)
{
    const std::vector<CaseSlide>& slides = openCase(bench)->slides;
    const auto own =
        std::ranges::find(slides, bench.views.document()->key(), [](const CaseSlide& one) { return one.record.key; });
    const auto position = own - slides.begin() + step;
    if (position >= 0 && position < std::ssize(slides)) {
        openForReview(bench, slides[position].record.key);
    } else if (step > 0) {
        const Staging staging = stageOf(*openCase(bench));
        bench.window.statusBar()->showMessage(
            "That was the case's last slide. " + staging.text() + ". " +
                bench.commands.action("report")->shortcut().toString(QKeySequence::NativeText) + " writes the report.",
            8000);
    }
}

void goToNextCase(Workbench& bench)
{
    const std::vector<Case>& cases = bench.session.worklist().cases();
    const Case* own = openCase(bench);
    const std::size_t first = own == nullptr ? 0 : own - cases.data() + 1;
    for (std::size_t step = 0; step < cases.size(); ++step) {
        if (const CaseSlide& slide = firstToReview(cases[(first + step) % cases.size()]); !slide.review.completion) {
            openForReview(bench, slide.record.key);
            return;
        }
    }
    bench.window.statusBar()->showMessage("Every case is reviewed.", 8000);
}

void groupByHand(Workbench& bench)
{
    const QStringList paths =
        QFileDialog::getOpenFileNames(&bench.window, "The Slides of One Case", currentFolder(bench),
                                      "Slides (*." + slideSuffixes().join(" *.") + ");;All files (*)");
    FormDialog dialog(bench.window, "New Case");
    const QLineEdit& name = dialog.add("&Case", new QLineEdit);
    const QCheckBox& isOneEach = dialog.add("", new QCheckBox("&Each slide shows one node of its own"));
    dialog.require(name);
    if (paths.isEmpty() || !dialog.ask()) {
        return;
    }
    const QString caseName = name.text().simplified();
    QStringList taken;
    for (const Case& one : bench.session.worklist().cases()) {
        for (const CaseSlide& slide :
             one.name.compare(caseName, Qt::CaseInsensitive) == 0 ? one.slides : std::vector<CaseSlide>()) {
            taken += paths.contains(slide.record.path) ? QStringList() : slide.review.nodes();
        }
    }
    std::vector<CaseEntry> entries;
    for (int node = 1; const QString& path : paths) {
        while (taken.contains(QString::number(node))) {
            ++node;
        }
        entries.push_back(
            {.path = path,
             .placement = {.caseName = caseName,
                           .nodes = isOneEach.isChecked() ? QStringList{QString::number(node++)}
                                                          : placementByName(path).value_or(Placement()).nodes}});
    }
    bench.session.worklist().place([entries] { return entries; }, Placing::Replace);
}

void importCases(Workbench& bench)
{
    if (const QString path = QFileDialog::getOpenFileName(&bench.window, "Import Cases", currentFolder(bench),
                                                          "Tables (*.csv *.tsv *.txt)");
        !path.isEmpty()) {
        bench.session.worklist().place([path] { return readCaseList(path); }, Placing::Replace);
    }
}

/// Empty if the user gives up, or there are decisions that a job would not find stored.
QString askForFolder(Workbench& bench, const QString& title, const Preference<QString>& last)
{
    if (!bench.session.finishReviews()) {
        Q_EMIT bench.session.notice({.text = "This has to wait until the workspace can store the review."});
        return {};
    }
    const QString folder = QFileDialog::getExistingDirectory(&bench.window, title, last.get());
    if (!folder.isEmpty()) {
        last.set(folder);
    }
    return folder;
}

void report(Workbench& bench, const QStringList& names)
{
    const QString folder = askForFolder(bench, "Put the Reports In", preferences::reportFolder);
    const bool isThere =
        names.isEmpty() ? QFile::exists(folder + "/stages.csv") : QFile::exists(reportFolder(folder, names.front()));
    if (folder.isEmpty() || (isThere && !confirm(bench.window, "Write the Report",
                                                 "Replace the earlier report in this folder?", "&Replace"))) {
        return;
    }
    const auto remarks = std::make_shared<Remarks>();
    const QString shown = names.isEmpty() ? folder : reportFolder(folder, names.front()) + "/report.pdf";
    bench.session.runJob(
        "Writing the report",
        [=, workspace = bench.session.workspace()](const JobControl& job) {
            *remarks = writeReports(workspace, chooseCases(workspace, names), folder, job);
        },
        [=, &bench] {
            Q_EMIT bench.session.notice({.text = withRemarks("Wrote " + shown + '.', *remarks),
                                         .button = "Open",
                                         .action = [shown] { QDesktopServices::openUrl(QUrl::fromLocalFile(shown)); }});
        });
}

void exportPatches(Workbench& bench)
{
    const QString folder = askForFolder(bench, "Add the Training Patches To", preferences::roiFolder);
    const bool overwrites = QFile::exists(folder + "/manifest.csv");
    if (folder.isEmpty() ||
        (overwrites &&
         !confirm(
             bench.window, "Export Training Patches",
             "This folder has an earlier export. What it holds of the reviewed slides is replaced, and the rest stays.",
             "&Export"))) {
        return;
    }
    const auto count = std::make_shared<qsizetype>();
    bench.session.runJob(
        "Exporting training patches",
        [=, workspace = bench.session.workspace(), model = bench.session.model()](const JobControl& job) {
            std::vector<CaseSlide> slides;
            for (const SlideRecord& record : workspace.slides()) {
                slides.emplace_back(record, loadReview(workspace, record.key));
            }
            *count = exportDecisions(slides, *model, folder, overwrites, job);
        },
        [=, &bench] {
            Q_EMIT bench.session.notice({.text = "Wrote " + countText(*count, "image") + " to " + folder + '.'});
        });
}

} // namespace

void openForReview(Workbench& bench, const QString& key)
{
    const Case* own = bench.session.worklist().caseOf(key);
    if (own == nullptr || (bench.hasSlide() && bench.views.document()->key() == key)) {
        return;
    }
    bench.window.findChild<QDockWidget*>("Review")->raise();
    bench.opener.openOne(
        std::ranges::find(own->slides, key, [](const CaseSlide& one) { return one.record.key; })->record.path);
}

void addCaseMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Case");
    Commands& commands = bench.commands;
    Worklist& worklist = bench.session.worklist();
    const auto hasCase = [&bench] { return openCase(bench) != nullptr; };
    const auto hasCases = [&worklist] { return !worklist.cases().empty(); };
    commands.add(menu, {.id = "nextSlide",
                        .text = "&Next Slide",
                        .key = {"Ctrl+Down"},
                        .run = [&] { stepThroughSlides(bench, 1); },
                        .isEnabled = hasCase});
    commands.add(menu, {.id = "previousSlide",
                        .text = "&Previous Slide",
                        .key = {"Ctrl+Up"},
                        .run = [&] { stepThroughSlides(bench, -1); },
                        .isEnabled = hasCase});
    commands.add(menu, {.id = "nextCase",
                        .text = "Next &Case to Review",
                        .key = {"Ctrl+Shift+Down"},
                        .run = [&] { goToNextCase(bench); },
                        .isEnabled = hasCases});
    menu.addSeparator();
    commands.add(menu, {.id = "slideFacts",
                        .text = "This &Slide's Case, Nodes and Note…",
                        .key = {"Ctrl+G"},
                        .run = [&] { editSlideFacts(bench.window, *bench.views.document()); },
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "newCase", .text = "&Group Slides into a Case…", .run = [&] { groupByHand(bench); }});
    commands.add(menu,
                 {.id = "importCases", .text = "&Import Cases from a Table…", .run = [&] { importCases(bench); }});
    const auto addSwitch = [&](const QString& id, const QString& text, const Preference<bool>& preference) {
        commands.add(menu, {.id = id,
                            .text = text,
                            .run =
                                [&] {
                                    preference.toggle();
                                    worklist.reload();
                                },
                            .isOn = [&] { return preference.get(); }});
    };
    addSwitch("scanAhead", "Scan &Ahead in the Background", preferences::scanAhead);
    addSwitch("bySuspicion", "&Most Suspicious First", preferences::sortBySuspicion);
    menu.addSeparator();
    commands.add(menu, {.id = "report",
                        .text = "Write the &Report…",
                        .key = {"Ctrl+P"},
                        .run = [&] { report(bench, {openCase(bench)->name}); },
                        .isEnabled = hasCase});
    commands.add(menu, {.id = "reportAll",
                        .text = "&Write the Reports of All Cases…",
                        .run = [&] { report(bench, {}); },
                        .isEnabled = hasCases});
    commands.add(menu, {.id = "exportDecisions", .text = "Export Decisions as &Training Patches…", .run = [&] {
                            exportPatches(bench);
                        }});

    QObject::connect(&worklist, &Worklist::changed, &commands, &Commands::refresh);
    QObject::connect(&worklist, &Worklist::grouped, &menu,
                     [&bench] { bench.window.findChild<QDockWidget*>("Cases")->raise(); });
}

} // namespace histolens
