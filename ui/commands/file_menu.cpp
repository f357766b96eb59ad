#include "core/image/image_file.h"
#include "core/slide/open_source.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"

#include <QtWidgets>

namespace histolens {
namespace {

void openSlides(Workbench& bench)
{
    const QString filters = "Slides and images (*." + slideSuffixes().join(" *.") + ");;All files (*)";
    bench.opener.open(QFileDialog::getOpenFileNames(&bench.window, "Open Slide", currentFolder(bench), filters));
}

void openFolder(Workbench& bench)
{
    if (const QString folder = QFileDialog::getExistingDirectory(&bench.window, "Open Folder", currentFolder(bench));
        !folder.isEmpty()) {
        bench.opener.open({folder});
    }
}

void saveView(Workbench& bench)
{
    const QImage picture = bench.views.active().picture();
    const QString path =
        askWhereToSave(bench.window, "Save View", "view.png", {"Images (*.png *.jpg *.jpeg *.tif *.tiff)"});
    if (!path.isEmpty()) {
        bench.session.runJob("Saving the view", [=](const JobControl&) { writeImage(path, picture); });
    }
}

void closeSlide(Workbench& bench)
{
    SlideDocument* document = bench.views.document();
    bench.views.showIn(bench.views.active(), nullptr);
    if (!document->isShown()) {
        document->scan().stop();
    }
}

} // namespace

QString currentFolder(const Workbench& bench)
{
    const SlideDocument* document = bench.views.document();
    return document != nullptr && !document->info().synthetic ? QFileInfo(document->record().path).path() : QString();
}

void addFileMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&File");
    Commands& commands = bench.commands;
    commands.add(menu, {.id = "open", .text = "&Open Slide…", .key = {"Ctrl+O"}, .icon = "open", .run = [&] {
                            openSlides(bench);
                        }});
    commands.add(menu,
                 {.id = "openFolder", .text = "Open &Folder…", .key = {"Ctrl+Shift+O"}, .icon = "folder", .run = [&] {
                      openFolder(bench);
                  }});
    commands.add(menu, {.id = "demo", .text = "Open the &Demo", .run = [&] { bench.opener.openDemo(); }});
    commands.add(menu, {.id = "close",
                        .text = "&Close Slide",
                        .key = {"Ctrl+W"},
                        .run = [&] { closeSlide(bench); },
                        .isEnabled = bench.hasSlide});
    menu.addSeparator();
    addAnnotationFileCommands(bench, menu);
    menu.addSeparator();
    commands.add(menu, {.id = "copyView",
                        .text = "Cop&y View",
                        .key = {"Ctrl+C"},
                        .icon = "camera",
                        .run =
                            [&] {
                                QGuiApplication::clipboard()->setImage(bench.views.active().picture());
                                bench.window.statusBar()->showMessage("Copied the view.", 2000);
                            },
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "saveView",
                        .text = "&Save View…",
                        .key = {"Ctrl+Shift+S"},
                        .run = [&] { saveView(bench); },
                        .isEnabled = bench.hasSlide});
    menu.addSeparator();
    commands.add(menu, {.id = "quit", .text = "&Quit", .key = {"Ctrl+Q"}, .run = [&] { bench.window.close(); }});
}

} // namespace histolens
