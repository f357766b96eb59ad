#include "core/workspace/hand_over.h"

#include "core/annotation/annotation_file.h"
#include "core/annotation/geojson.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json_file.h"
#include "core/slide/content_key.h"
#include "core/workspace/shape_book.h"

#include <QDir>
#include <QJsonDocument>

namespace histolens {

namespace {

constexpr int handOverVersion = 1;

QString shapesPath(const QString& folder, const QString& key)
{
    return QDir(folder).filePath(slideCode(key) + ".geojson");
}

QJsonObject describe(const SlideRecord& slide, bool withName)
{

    QJsonObject json{{"key", slide.key},
                     {"width", slide.size.width},
                     {"height", slide.size.height},
                     {"scan_regions", toJson(slide.edits)}};
    if (slide.calibration) {
        json["mpp"] = QJsonArray{slide.calibration->x, slide.calibration->y};
    }
    if (withName) {
        json["name"] = slide.name();
    }
    return json;
}

SlideRecord recordOf(const QJsonObject& json, const QString& path)
{
    SlideRecord slide{.key = json["key"].toString(), .size = {json["width"].toInt(), json["height"].toInt()}};
    if (!isContentKey(slide.key) || slide.size.empty()) {
        throw Error(path, "a slide's key or size is missing or damaged");
    }
    if (json.contains("mpp")) {
        const Mpp mpp{.x = json["mpp"][0].toDouble(), .y = json["mpp"][1].toDouble()};
        if (std::min(mpp.x, mpp.y) < Mpp::least || std::max(mpp.x, mpp.y) > Mpp::most) {
            throw Error(path, "a slide's scale is damaged");
        }
        slide.calibration = mpp;
    }
    slide.edits = areaEditsFromJson(json["scan_regions"].toArray());
    for (const auto& [include, outline] : slide.edits) {
        if (outline.size() < 3 || !Level0Rect::around({}, maxCoordinate).holds(boxAround(outline))) {
            throw Error(path, "a scan region is damaged");
        }
    }
    return slide;
}

ShapeList readShapes(const QString& path, const JobControl& job)
{
    ShapeList shapes = readAnnotations(path, {}, {.stop = job.stop}).shapes;
    if (std::ranges::any_of(shapes, [](const ShapePtr& one) {
            return one->id.isNull() || (one->exists() && one->lineage == Lineage());
        })) {
        throw Error(path, "it was changed by another program; import it as annotations instead");
    }
    return shapes;
}

} // namespace

HandOverOutcome exportHandOver(const Workspace& workspace, const QStringList& keys, const QString& folder,
                               bool withNames, const JobControl& job)
{
    if (QDir(folder).exists() && !QDir(folder).isEmpty()) {
        throw Error(folder, "a hand-over needs a new or empty folder");
    }
    const ClassList classes = workspace.classes();
    HandOverOutcome outcome;
    QJsonArray slides;
    for (const SlideRecord& slide : workspace.slides()) {
        if (keys.contains(slide.key)) {
            job.advance("Writing", static_cast<double>(outcome.slides++) / static_cast<double>(keys.size()));
            const QList<ShapePtr> shapes = storedShapes(workspace, slide.key).all();
            writeFile(shapesPath(folder, slide.key), geoJsonText({shapes.begin(), shapes.end()}, classes, {}));
            slides.append(describe(slide, withNames));
            outcome.shapes += std::ranges::count_if(shapes, &Shape::exists);
        }
    }
    if (slides.isEmpty()) {
        throw Error(workspace.folder(), "this workspace has no work on these slides");
    }
    const QJsonObject index{{"format_version", handOverVersion}, {"slides", slides}, {"pathClasses", classes.toJson()}};
    writeFile(QDir(folder).filePath(handOverIndexName), QJsonDocument(index).toJson());
    return outcome;
}

HandOverOutcome importHandOver(const Workspace& workspace, const QString& folder, const QString& author,
                               const JobControl& job)
{
    const QString path = QDir(folder).filePath(handOverIndexName);
    const QJsonObject index = readJsonFile(path, handOverVersion);
    const QJsonArray entries = index["slides"].toArray();
    if (entries.isEmpty()) {
        throw Error(path, "it lists no slides");
    }
    const auto share = [&](qsizetype done) {
        return static_cast<double>(done) / static_cast<double>(2 * entries.size());
    };
    // Every file is read twice, so that all are checked before anything changes and yet only one is in memory.
    std::vector<SlideRecord> slides;
    for (const auto entry : entries) {
        job.advance("Checking", share(std::ssize(slides)));
        slides.push_back(recordOf(entry.toObject(), path));
        readShapes(shapesPath(folder, slides.back().key), job);
    }
    workspace.changeClasses(
        [&](ClassList& classes) { classes.adopt(ClassList::fromJson(index["pathClasses"].toArray())); });
    HandOverOutcome outcome;
    for (SlideRecord& theirs : slides) {
        job.advance("Merging", share(entries.size() + outcome.slides++));
        const SlideRecord mine = workspace.expect(theirs.key, theirs.size);
        if (mine.calibration && theirs.calibration && mine.calibration != theirs.calibration) {
            outcome.remarks.count("Slides that keep your scale, although the hand-over has another");
            theirs.calibration.reset();
        }
        workspace.addWork(mine, theirs);
        ShapeBook book(workspace, mine.key);
        book.setAuthor(author);
        book.save();
        const Step step = book.merge("Import Hand-over", readShapes(shapesPath(folder, mine.key), job));
        book.save();
        outcome.shapes += std::ssize(step.after);
        outcome.remarks.count(
            "Shapes that were changed on both sides and wait for your choice",
            std::ranges::count_if(step.after, [](const ShapePtr& one) { return one->dispute == one->id; }));
        outcome.remarks.count("Slides whose work appears when you first open them here", mine.path.isEmpty() ? 1 : 0);
    }
    return outcome;
}

} // namespace histolens
