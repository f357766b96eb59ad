#include "ui/session/shape_exchange.h"

#include "core/annotation/merge.h"
#include "core/base/text.h"
#include "ui/session/session.h"
#include <QFileInfo>

namespace histolens {

namespace {

QString stampOf(const QString& path)
{
    const QFileInfo file(path);
    return QString("%1 %2").arg(file.size()).arg(file.lastModified(QTimeZone::UTC).toMSecsSinceEpoch());
}

} // namespace

QString withRemarks(const QString& text, const Remarks& remarks)
{
    return (QStringList{text} + remarks.lines()).join(' ');
}

void importAnnotations(SlideDocument& document, const QString& path, Origin origin)
{
    struct Result {
        ClassList classes;
        Remarks remarks;
        QString stamp;
    };
    const auto result = std::make_shared<Result>();
    const auto read = [=, slide = document.opened().slide,
                       frame = FileFrame{.slide = document.info(), .origin = origin}](const ShapeBook& book,
                                                                                      const JobControl& job) {
        result->stamp = stampOf(path);
        Annotations file = readAnnotations(path, frame, job);
        std::erase_if(file.shapes, [](const ShapePtr& one) { return !one->exists(); });
        checkPlacement(*slide, file);
        Edit edit = importEdit(book.shapes(), file.shapes);
        result->classes = file.classes;
        result->remarks = file.remarks;
        const qsizetype disputes = std::ranges::count_if(edit, [](const Shape& one) { return one.dispute == one.id; });
        result->remarks.count("Shapes that differ from yours and wait for your choice", disputes);
        result->remarks.count("Shapes that were there already", std::ssize(file.shapes) + disputes - std::ssize(edit));

        return edit;
    };
    document.shapes().edit("Import Annotations", read, [&document, result, path](const Step& step) {
        Session& session = document.session();
        session.classes().change([classes = result->classes](ClassList& own) { own.adopt(classes); });
        document.noteImport(result->stamp);
        const QString count = countText(
            std::ranges::count_if(step.after, [](const ShapePtr& one) { return one->dispute != one->id; }), "shape");
        Q_EMIT session.notice(
            {.text = withRemarks("Imported " + count + " from “" + QFileInfo(path).fileName() + "”.", result->remarks),
             .subject = &document});
    });
}

void exportAnnotations(SlideDocument& document, const QString& path, Origin origin,
                       const std::function<void()>& onWritten)
{
    Session& session = document.session();
    const auto text = std::make_shared<QString>();
    const auto write = [=, classes = session.classes().list(),
                        frame = FileFrame{.slide = document.info(), .origin = origin}](const ShapeBook& book,
                                                                                       const JobControl&) {
        const ShapeList shapes = book.shapes().existing();
        *text = withRemarks("Wrote " + countText(std::ssize(shapes), "shape") + " to " + path + '.',
                            writeAnnotations(path, shapes, classes, frame));
        return Edit();
    };
    // In turn with the edits, so that the file has the last of them.
    document.shapes().edit("Export Annotations", write, [&document, text, onWritten](const Step&) {
        Q_EMIT document.session().notice({.text = *text});
        if (onWritten) {
            onWritten();
        }
    });
}

void offerAnnotations(SlideDocument& document)
{
    const auto find = [slide = document.record().path, imported = document.imports()] {
        QStringList paths = annotationsBeside(slide);
        paths.removeIf([&](const QString& path) { return imported.contains(stampOf(path)); });
        return paths;
    };
    QtConcurrent::run(find).then(&document, [&document](const QStringList& paths) {
        for (const QString& path : paths) {
            Q_EMIT document.session().notice(
                {.text = "“" + QFileInfo(path).fileName() + "” lies beside this slide.",
                 .button = "Import Annotations",
                 .action = [&document, path] { importAnnotations(document, path, Origin::Bounds); },
                 .subject = &document});
        }
    });
}

} // namespace histolens
