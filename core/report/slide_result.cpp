#include "core/report/slide_result.h"

#include "core/annotation/candidate_shapes.h"
#include "core/annotation/geojson.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/logit.h"
#include "core/base/text.h"
#include "core/image/image_file.h"

#include "core/render/overview_image.h"
#include "core/report/slide_facts.h"
#include "core/slide/content_key.h"

#include "core/detect/class_map.h"
#include "core/render/analysis.h"
#include "core/report/map_files.h"
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace histolens {
namespace {

constexpr int resultFormatVersion = 1;

QByteArray detectionsCsv(const std::vector<Detection>& points)
{
    QByteArray rows;
    for (const auto& [score, place] : points) {
        rows += floatText(score) + ',' + QByteArray::number(cvFloor(place.x)) + ',' +
                QByteArray::number(cvFloor(place.y)) + '\n';
    }
    return rows;
}

/// QuPath measures from the corner of a slide's bounds, so that is the origin of this file.
QByteArray lesionsGeoJson(const std::vector<Candidate>& candidates, const Level0Rect& bounds)
{
    const QString className = "Tumour candidate";
    ClassList classes;
    classes.adopt(className, qRgb(0, 158, 115));
    return geoJsonText(candidateShapes(candidates, className), classes, {.x = bounds.x, .y = bounds.y});
}

/// Writes the files of a model with several mapped classes, and describes each class.
QJsonArray writeClasses(const QDir& folder, const ClassMaps& maps, const Model& model, int threads)
{
    const HeatmapGrid& grid = maps.front().grid();
    std::vector<double> areas(model.classes.size());
    for (int block = 0; block < maps.front().blockCount(); ++block) {
        const cv::Mat1b winners = likeliestClasses(maps, model, block);
        for (int index = 0; !winners.empty() && index < std::ssize(areas); ++index) {
            areas[index] += cv::countNonZero(winners == index + 1) * grid.cellMm2();
        }
    }
    writeFile(folder.filePath("classes.tif"), classMapTiff(maps, model, threads));
    const std::vector<int> mapped = model.mappedClasses();
    QJsonArray classes;
    for (int index = 0; index < std::ssize(areas); ++index) {
        const QString file = QString("heatmap-%1-%2.tif").arg(index).arg(harmlessFileName(model.classes[index]));
        writeFile(folder.filePath(file), heatmapTiff(maps[std::ranges::find(mapped, index) - mapped.begin()], threads));
        classes.append(QJsonObject{{"name", model.classes[index]},
                                   {"area_mm2", areas[index]},
                                   {"heatmap", file},
                                   {"colour", classColour(index).name()}});
    }
    return classes;
}

/// An earlier summary must not vouch for a mixture of old and new files.
void removeEarlierResult(const QDir& folder)
{
    QStringList names{summaryFileName};
    const QFileInfo summary(folder.filePath(summaryFileName));
    if (summary.exists()) {
        names += folder.entryList(
            {"heatmap.tif", "heatmap-[0-9]*-*.tif", "classes.tif", "windows.csv", "detections.csv", "lesions.geojson"});
    }
    for (const QString& name : names) {
        QFile::remove(folder.filePath(name));
    }
}

QJsonObject summarise(const Slide& slide, const Model& model, const SlideResult& result, const Findings& findings,
                      const Coverage& coverage)
{
    QJsonObject described = describeSlide(withUserScale(slide.info(), result.mpp));
    described["code"] = slideCode(contentKey(slide));
    const auto found = [&](const QJsonValue& value) { return model.findsTumour() ? value : QJsonValue(); };
    const auto included = static_cast<int>(std::ranges::count(result.area.edits, true, &AreaEdit::include));
    return {{"format_version", resultFormatVersion},
            {"program", "Histolens " HISTOLENS_VERSION},
            {"notice", QString("For research use. Candidates are not a diagnosis. " + model.scope).trimmed()},
            {"score", found(findings.slideScore)},
            {"max_probability", found(findings.maxScore)},
            {"candidates", found(static_cast<int>(findings.candidates.size()))},
            {"detections", found(static_cast<int>(findings.points.size()))},
            {"analysed_mm2", coverage.analysedMm2},
            {"unreadable_mm2", coverage.unreadableMm2},
            {"unreadable_tiles", slide.unreadableTiles()},
            {"slide", described},
            {"heatmap", describeGrid(result.area.grid)},
            {"model", QJsonObject{{"name", model.name},
                                  {"sha256", model.sha256},
                                  {"mpp", model.mpp},
                                  {"window_px", model.windowPx},
                                  {"positive", found(model.classes.value(model.positive))},
                                  {"trained_on", model.provenance["slides"].toArray()},
                                  {"scope", model.scope}}},
            {"settings", QJsonObject{{"precision", nameOf(result.precision)},
                                     {"device", "cpu"},
                                     {"stride_px", model.stridePx},
                                     {"orientations", model.scansInOnePass() ? 8 : model.orientations},
                                     {"whole_slide", result.area.regions.empty()},
                                     {"threshold", result.settings.operatingPoint.threshold},
                                     {"smoothing_um", result.settings.operatingPoint.smoothingUm},
                                     {"nms_radius_um", result.settings.nmsRadiusUm},
                                     {"included_regions", included},
                                     {"excluded_regions", static_cast<int>(result.area.edits.size()) - included}}}};
}

} // namespace

bool isResultImage(const QString& path)
{
    static const QRegularExpression image(R"(^(heatmap(-\d+-.*)?\.tif|classes\.tif|overview\.png)$)");
    const QFileInfo file(path);
    return file.fileName().contains(image) &&
           (file.dir().exists("detections.csv") || file.dir().exists(summaryFileName));
}

QJsonObject writeResult(const QString& folder, const Slide& slide, const Model& model, const SlideResult& result,
                        int threads)
{
    const auto [smoothingUm, threshold] = result.settings.operatingPoint;
    std::vector<ScoreMaps> maps(result.maps.size());
    ClassMaps raw;
    for (auto [own, scanned] : std::views::zip(maps, result.maps)) {
        own.update(scanned, result.area, raw.empty() ? smoothingUm : 0, threads);
        raw.push_back(own.raw());
    }
    const Heatmap& map = maps.front().smoothed();
    const Coverage coverage = maps.front().coverage();
    if (coverage.pendingMm2 > 0) {
        throw Error(slide.path(), "its scan is not finished");
    }
    if (coverage.analysedMm2 == 0 && coverage.unreadableMm2 > 0) {
        throw Error(slide.path(), "the file is damaged: none of its tissue can be read");
    }
    const Findings findings =
        model.findsTumour() ? findFindings(map, threshold, result.settings.nmsRadiusUm, smoothingUm) : Findings();
    QJsonObject summary = summarise(slide, model, result, findings, coverage);

    const QDir files(folder);
    removeEarlierResult(files);
    if (model.findsTumour() || raw.size() == 1) {
        writeFile(files.filePath("heatmap.tif"), heatmapTiff(map, threads));
    }
    if (model.findsTumour()) {
        writeFile(files.filePath("detections.csv"), detectionsCsv(findings.points));
        writeFile(files.filePath("lesions.geojson"), lesionsGeoJson(findings.candidates, slide.info().bounds));
    }
    if (raw.size() > 1) {
        summary["classes"] = writeClasses(files, raw, model, threads);
    }
    if (!model.scansInOnePass()) {
        writeFile(files.filePath("windows.csv"), [&](QIODevice& file) { writeWindowTable(file, raw, model); });
    }
    const MaxPyramid classMap =
        model.findsTumour() ? MaxPyramid() : Analyser().update(raw, result.area, model, result.settings).classMap;
    writeImage(files.filePath("overview.png"), overviewImage(slide, map, findings.points, threshold, classMap));
    writeFile(files.filePath(summaryFileName), QJsonDocument(summary).toJson());
    return summary;
}

} // namespace histolens
