#include "core/base/text.h"
#include "core/workspace/hand_over.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/widgets.h"
#include "ui/session/preferences.h"
#include "ui/session/shape_exchange.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QListWidget>
#include <QPushButton>
#include <ranges>

namespace histolens {

namespace {

void exportWork(Workbench& bench, const std::vector<SlideRecord>& slides)
{
    if (slides.empty()) {
        Q_EMIT bench.session.notice({.text = "No slide in this workspace has work to hand over."});
        return;
    }
    FormDialog dialog(bench.window, "Export Hand-over", "&Export…");
    dialog.add(
        plainLabel("The shapes, scale and scan regions of these slides go into one folder. The slides' files do not."));
    QListWidget& list = dialog.add(new QListWidget);
    list.setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const SlideRecord& slide : slides) {
        list.addItem(slide.name());
    }
    list.selectAll();
    const QCheckBox& withNames = dialog.add(new QCheckBox("Include the files' &names, which may identify patients"));
    QObject::connect(&list, &QListWidget::itemSelectionChanged, &dialog,
                     [&] { dialog.okButton().setEnabled(!list.selectedItems().isEmpty()); });
    const QString parent =
        dialog.ask() ? QFileDialog::getExistingDirectory(&bench.window, "Put the Hand-over In") : QString();
    if (parent.isEmpty()) {
        return;
    }
    QStringList keys;
    for (const QListWidgetItem* item : list.selectedItems()) {
        keys.append(slides[list.row(item)].key);
    }
    const QString folder =
        QDir(parent).isEmpty()
            ? parent
            : QDir(parent).filePath(QDateTime::currentDateTime().toString("'Hand-over' yyyy-MM-dd HH.mm.ss"));
    const auto outcome = std::make_shared<HandOverOutcome>();
    bench.session.runJob(
        "Exporting the hand-over",
        [=, workspace = bench.session.workspace(), isNamed = withNames.isChecked()](const JobControl& job) {
            *outcome = exportHandOver(workspace, keys, folder, isNamed, job);
        },
        [=, &bench] {
            Q_EMIT bench.session.notice({.text = "Wrote " + countText(outcome->shapes, "shape") + " on " +
                                                 countText(outcome->slides, "slide") + " to " + folder + '.'});
        });
}

void importWork(Workbench& bench)
{
    const QString folder = QFileDialog::getExistingDirectory(&bench.window, "Import Hand-over");
    if (folder.isEmpty()) {
        return;
    }
    bench.session.finishEdits();
    const auto outcome = std::make_shared<HandOverOutcome>();
    bench.session.runJob(
        "Importing the hand-over",
        [=, workspace = bench.session.workspace(), author = preferences::author.get()](const JobControl& job) {
            *outcome = importHandOver(workspace, folder, author, job);
        },
        [=, &bench] {
            bench.session.takeInWork("Import Hand-over");
            Q_EMIT bench.session.notice(
                {.text = withRemarks("The hand-over added, changed or deleted " + countText(outcome->shapes, "shape") +
                                         " on " + countText(outcome->slides, "slide") + '.',
                                     outcome->remarks)});
        });
}

} // namespace

void addHandOverCommands(Workbench& bench, QMenu& menu)
{
    const auto chooseSlides = [&bench] {
        if (!mayLeaveWork(bench)) {
            return;
        }
        const auto withWork = [](const Workspace& workspace) {
            return workspace.slides() | std::views::filter(&SlideRecord::hasWork) | std::ranges::to<std::vector>();
        };
        bench.session.store().run(withWork).then(
            &bench.window, [&bench](const std::vector<SlideRecord>& slides) { exportWork(bench, slides); });
    };
    bench.commands.add(menu, {.id = "exportHandOver", .text = "&Export Hand-over…", .run = chooseSlides});
    bench.commands.add(menu, {.id = "importHandOver", .text = "&Import Hand-over…", .run = [&] { importWork(bench); }});
}

} // namespace histolens
