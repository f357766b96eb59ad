#include "core/annotation/annotation_file.h"

#include "core/annotation/geojson.h"
#include "core/annotation/shape_table.h"
#include "core/annotation/xml_formats.h"
#include "core/base/files.h"
#include "core/base/packed_file.h"
#include "core/base/text.h"
#include "core/slide/tissue_mask.h"

#include "core/base/error.h"
#include <QDir>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

constexpr qint64 maxFileBytes = qint64{1} << 30;

QString suffixOf(const QString& path)
{
    return QFileInfo(path).suffix().toLower();
}

bool isPacked(const QString& path)
{
    return suffixOf(path) == "gz" || suffixOf(path) == "zip";
}

Annotations readXml(const QString& path, const FileFrame& frame, const JobControl& job)
{
    const XmlFile file(path, readFile(path, maxFileBytes));
    const std::string_view root = file.root().name();
    if (root == "ASAP_Annotations") {
        return readAsap(file, job);
    }
    if (root == "Annotations") {
        return readImageScope(file, job);
    }
    if (root == "annotations") {
        return readNdpa(file, frame.slide, job);
    }
    file.fail(file.root(), "this is not an annotation file of ASAP, ImageScope or NDP.view");
}

} // namespace

Level0Point FileFrame::geoJsonOrigin() const
{
    return slide && origin == Origin::Bounds ? Level0Point{.x = slide->bounds.x, .y = slide->bounds.y} : Level0Point();
}

QStringList annotationSuffixes()
{
    return {"geojson", "json", "xml", "ndpa", "gz", "zip"};
}

bool isGeoJsonName(const QString& path)
{
    return suffixOf(path) == "geojson" || suffixOf(path) == "json" || isPacked(path);
}

Annotations readAnnotations(const QString& path, const FileFrame& frame, const JobControl& job)
{
    if (!annotationSuffixes().contains(suffixOf(path))) {
        throw Error(path, "an annotation file ends in ." + annotationSuffixes().join(", ."));
    }
    job.advance("Reading", 0);
    try {
        if (!isGeoJsonName(path)) {
            return readXml(path, frame, job);
        }
        const QByteArray content = isPacked(path) ? readPackedFile(path, maxFileBytes) : readFile(path, maxFileBytes);
        return readGeoJson(path, asUtf8(path, content), frame.geoJsonOrigin(), job);
    } catch (const Error& error) {
        throw messageOf(error).startsWith(path) ? error : Error(path, messageOf(error));
    }
}

Remarks writeAnnotations(const QString& path, const ShapeList& shapes, const ClassList& classes, const FileFrame& frame)
{
    Remarks remarks;
    if (suffixOf(path) == "xml") {
        writeFile(path, [&](QIODevice& file) { writeAsap(file, shapes, classes, remarks); });
    } else if (suffixOf(path) == "csv") {
        writeShapeTable(path, shapes, frame.slide ? frame.slide->mpp : std::nullopt);
    } else if (isGeoJsonName(path) && !isPacked(path)) {
        writeFile(path, geoJsonText(shapes, classes, frame.geoJsonOrigin()));
    } else {
        throw Error(path, "the name must end in .geojson or .json for QuPath, .xml for ASAP, or .csv for a table");
    }
    return remarks;
}

QStringList annotationsBeside(const QString& slidePath)
{
    const QFileInfo slide(slidePath);
    QStringList wanted;
    for (const char* suffix : {".geojson", ".json", ".xml", ".ndpa", ".geojson.gz", ".geojson.zip"}) {
        wanted << slide.completeBaseName() + suffix << slide.fileName() + suffix;
    }
    QStringList paths;
    for (const QString& name : slide.dir().entryList(QDir::Files, QDir::Name)) {
        if (wanted.contains(name, Qt::CaseInsensitive)) {
            paths.append(slide.dir().filePath(name));
        }
    }
    return paths;
}

void checkPlacement(const Slide& slide, Annotations& annotations)
{
    constexpr int overviewSide = 1024;
    const SlideInfo& info = slide.info();
    QImage overview = slide.thumbnail(overviewSide);
    const double scale = overview.width() / info.bounds.width;
    // The scale sets only the margin around the tissue, so a usual one will do for an unknown one.
    cv::Mat1i tissueSums;
    cv::integral(findTissue(viewAsPixels(overview), info.mpp.value_or(Mpp::square(0.5)).mean() / scale) / 255,
                 tissueSums);
    qsizetype offTissue = 0;
    qsizetype offSlide = 0;
    for (const ShapePtr& shape : annotations.shapes) {
        const Level0Rect& box = shape->geometry.box();

        const auto cornerSum = [&](bool isRight, bool isBottom) {
            const int x = cvFloor(((isRight ? box.right() : box.x) - info.bounds.x) * scale) + (isRight ? 1 : 0);
            const int y = cvFloor(((isBottom ? box.bottom() : box.y) - info.bounds.y) * scale) + (isBottom ? 1 : 0);
            return tissueSums(std::clamp(y, 0, tissueSums.rows - 1), std::clamp(x, 0, tissueSums.cols - 1));
        };
        offTissue +=
            cornerSum(true, true) + cornerSum(false, false) == cornerSum(true, false) + cornerSum(false, true) ? 1 : 0;
        offSlide += box.meets(info.bounds) ? 0 : 1;
    }
    if (2 * offTissue > std::ssize(annotations.shapes)) {
        annotations.remarks.count(
            "The file may be for another slide or have another origin. Shapes that miss the tissue", offTissue);
    } else {
        annotations.remarks.count("Shapes that lie outside the slide", offSlide);
    }
}

} // namespace histolens
