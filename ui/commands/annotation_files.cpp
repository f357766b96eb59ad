#include "core/base/text.h"
#include "core/job/parallel.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/roi_dialog.h"
#include "ui/session/shape_exchange.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <ranges>

namespace histolens {

namespace {

/// Asks only where the answer matters.
std::optional<Origin> askOrigin(QWidget& parent, const SlideDocument& document, const QString& path)
{
    if (!isGeoJsonName(path) || FileFrame{.slide = document.info()}.geoJsonOrigin() == Level0Point()) {
        return Origin::Bounds;
    }
    return chooseOne(parent, "Origin", "Only a part of this slide was scanned. Where does (0, 0) lie in the file?",
                     {"At the corner of the scanned part, as in QuPath", "At the corner of the whole slide"})
        .transform([](int index) { return index == 0 ? Origin::Bounds : Origin::Slide; });
}

void importFiles(Workbench& bench)
{
    const QPointer document = bench.views.document();
    const QString filters = "Annotations (*." + annotationSuffixes().join(" *.") + ");;All files (*)";
    importInto(bench, document,
               QFileDialog::getOpenFileNames(&bench.window, "Import Annotations", currentFolder(bench), filters));
}

void exportFile(Workbench& bench, const QPointer<SlideDocument>& document, const QStringList& filters,
                const std::function<void()>& onWritten = {})
{
    bench.views.completeShapes();
    const QString suggestion = QDir(currentFolder(bench)).filePath(QFileInfo(document->name()).completeBaseName());
    const QString suffix = filters.front().section('*', 1).chopped(1);
    const QString path = askWhereToSave(bench.window, "Export Annotations", suggestion + suffix, filters);
    const auto origin = path.isEmpty() || !document ? std::nullopt : askOrigin(bench.window, *document, path);
    if (origin && document) {
        exportAnnotations(*document, path, *origin, onWritten);
    }
}

QStringList shapeFilters()
{
    return {"QuPath GeoJSON (*.geojson)", "ASAP XML (*.xml)"};
}

void exportRegions(Workbench& bench)
{
    bench.views.completeShapes();
    bench.views.document()->shapes().finish();
    RoiDialog dialog(bench.window, *bench.views.document());
    if (!dialog.ask()) {
        return;
    }
    const auto outcome = std::make_shared<RoiOutcome>();
    bench.session.runJob(
        "Exporting ROIs",
        [outcome, source = dialog.source(), options = dialog.options(),
         folder = dialog.folder()](const JobControl& job) {
            yieldToWindow();
            *outcome = exportRois(source, options, folder, job);
        },
        [&bench, outcome, folder = dialog.folder()] {
            Q_EMIT bench.session.notice(
                {.text = withRemarks("Wrote " + countText(outcome->images, "image") + " to " + folder + '.',
                                     outcome->remarks)});
        });
}

} // namespace

void importInto(Workbench& bench, const QPointer<SlideDocument>& document, const QStringList& paths)
{
    for (const QString& path : paths) {
        const auto origin = document ? askOrigin(bench.window, *document, path) : std::nullopt;
        if (origin && document) {
            bench.settings.reveal(layers::annotations);
            importAnnotations(*document, path, *origin);
        }
    }
}

bool mayLeaveWork(Workbench& bench)
{
    bench.views.completeShapes();
    if (!bench.session.finishReviews() &&
        !confirm(bench.window, "Review Not Stored",
                 "The latest decisions could not be stored in the workspace, and will be lost.", "&Discard Them")) {
        return false;
    }
    const auto unsaved = bench.session.finishEdits() | std::ranges::to<std::vector<QPointer<SlideDocument>>>();
    for (const QPointer<SlideDocument>& document : unsaved) {
        for (bool isSettled = false; !isSettled && document;) {
            QMessageBox box(QMessageBox::Warning, "Shapes Not Stored",
                            "The latest edits to “" + document->name() +
                                "” could not be stored in the workspace. Export the shapes to another disk, or those "
                                "edits are lost.",
                            QMessageBox::Cancel | QMessageBox::Discard, &bench.window);
            box.setTextFormat(Qt::PlainText);
            box.setDefaultButton(box.addButton("&Export…", QMessageBox::AcceptRole));
            const int answer = box.exec();
            if (answer == QMessageBox::Cancel) {
                return false;
            }
            isSettled = answer == QMessageBox::Discard;
            if (!isSettled && document) {
                exportFile(bench, document, shapeFilters(), [&] { isSettled = true; });
                bench.session.finishEdits();
            }
        }
    }
    return true;
}

void addAnnotationFileCommands(Workbench& bench, QMenu& menu)
{
    const auto hasShapes = [&bench] {
        return bench.hasSlide() && bench.views.document()->shapes().picture().count() > 0;
    };
    Commands& commands = bench.commands;
    commands.add(menu, {.id = "importAnnotations",
                        .text = "&Import Annotations…",
                        .key = {"Ctrl+I"},
                        .run = [&] { importFiles(bench); },
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "exportAnnotations",
                        .text = "Export &Annotations…",
                        .key = {"Ctrl+S"},
                        .run = [&] { exportFile(bench, bench.views.document(), shapeFilters()); },
                        .isEnabled = hasShapes});
    commands.add(menu, {.id = "exportTable",
                        .text = "Export &Table of Shapes…",
                        .run = [&] { exportFile(bench, bench.views.document(), {"Tables (*.csv)"}); },
                        .isEnabled = hasShapes});
    commands.add(menu, {.id = "exportRois",
                        .text = "Export &ROIs…",
                        .key = {"Ctrl+Shift+E"},
                        .run = [&] { exportRegions(bench); },
                        .isEnabled = hasShapes});

    QObject::connect(
        &bench.session, &Session::savingFailed, &menu, [&bench](SlideDocument* document, const QString& reason) {
            Q_EMIT bench.session.notice(
                {.text = "The edits to “" + document->name() +
                         "” are not being stored. They stay in memory, and storing is tried again every few seconds. " +
                         reason,
                 .button = "Export Shapes…",
                 .action = [&bench, document] { exportFile(bench, document, shapeFilters()); },
                 .subject = document});
        });
}

} // namespace histolens
