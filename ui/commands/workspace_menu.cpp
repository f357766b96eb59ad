#include "core/workspace/workspace_list.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/widgets.h"
#include "ui/panels/cache_dialog.h"
#include "ui/session/preferences.h"

#include <QtWidgets>

namespace histolens {
namespace {

void enter(Workbench& bench, const Workspace& workspace)
{
    if (mayLeaveWork(bench)) {
        preferences::lastWorkspace.set(workspace.folder());
        bench.session.switchTo(workspace);
    }
}

/// Asks until `use` takes the name, or the user gives up.
void askForName(Workbench& bench, const QString& title, QString name, const std::function<void(const QString&)>& use)
{
    for (QString prompt = "Name:";;) {
        bool isAccepted = false;
        name = QInputDialog::getText(&bench.window, title, "<p>" + prompt.toHtmlEscaped() + "</p>", QLineEdit::Normal,
                                     name, &isAccepted);
        try {
            if (isAccepted) {
                use(name);
            }
            return;
        } catch (const Error& error) {
            prompt = messageOf(error);
        }
    }
}

void switchWorkspace(Workbench& bench)
{
    const std::vector<Workspace> all = namedWorkspaces();
    QStringList names;
    for (const Workspace& workspace : all) {
        names.append(nameOf(workspace));
    }
    if (const auto chosen =
            chooseOne(bench.window, "Switch Workspace", "Its slides and work take the place of these.", names)) {
        enter(bench, all[*chosen]);
    }
}

void attachWork(Workbench& bench)
{
    SlideDocument* document = bench.views.document();
    const auto choose = [&bench, document = QPointer(document)](const std::vector<SlideRecord>& fitting) {
        if (fitting.empty()) {
            Q_EMIT bench.session.notice(
                {.text = "No other slide of this size has work in this workspace.", .subject = document});
            return;
        }
        QStringList paths;
        for (const SlideRecord& record : fitting) {
            paths.append(record.path);
        }
        const auto chosen = chooseOne(bench.window, "Attach Earlier Work",
                                      "Copy the shapes, scale and scan regions of this slide of the same size:", paths);
        if (chosen && document) {
            document->mergeWork(fitting[*chosen]);
        }
    };
    bench.session.store()
        .run([slide = document->record()](const Workspace& workspace) { return workspace.workThatFits(slide); })
        .then(document, choose);
}

} // namespace

void removeSlide(Workbench& bench, const QString& key, const QString& name)
{
    if (confirm(bench.window, "Remove Slide",
                "Remove “" + name +
                    "” from this workspace?\n\nIts shapes, results, scale and scan regions are deleted, from the "
                    "backups too. The slide's own file is not touched.",
                "&Remove")) {
        bench.session.forget(key);
    }
}

void addWorkspaceMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("Works&pace");
    Commands& commands = bench.commands;
    const auto create = [&](const QString& name) { enter(bench, createWorkspace(name)); };
    const auto rename = [&](const QString& name) {
        renameWorkspace(bench.session.workspace(), name);
        Q_EMIT bench.views.changed();
    };
    commands.add(menu, {.id = "newWorkspace", .text = "&New Workspace…", .run = [&bench, create] {
                            askForName(bench, "New Workspace", {}, create);
                        }});
    commands.add(menu, {.id = "switchWorkspace", .text = "&Switch Workspace…", .run = [&] { switchWorkspace(bench); }});
    commands.add(menu, {.id = "renameWorkspace", .text = "Rena&me Workspace…", .run = [&bench, rename] {
                            askForName(bench, "Rename Workspace", nameOf(bench.session.workspace()), rename);
                        }});
    commands.add(menu, {.id = "cache", .text = "&Cached Results…", .run = [&] {
                            (new CacheDialog(bench.session, &bench.window))->open();
                        }});
    menu.addSeparator();
    addHandOverCommands(bench, menu);
    menu.addSeparator();
    commands.add(menu, {.id = "attachWork",
                        .text = "&Attach Earlier Work…",
                        .run = [&] { attachWork(bench); },
                        .isEnabled = bench.hasSlide});
    commands.add(
        menu,
        {.id = "removeSlide",
         .text = "&Remove Slide from Workspace…",
         .run = [&] { removeSlide(bench, QString(bench.views.document()->key()), bench.views.document()->name()); },
         .isEnabled = bench.hasSlide});
}

} // namespace histolens
