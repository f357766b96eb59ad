#include "core/report/slide_result.h"

#include "core/annotation/candidate_shapes.h"
#include "core/annotation/geojson.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/logit.h"
#include "core/base/text.h"
#include "core/image/image_file.h"
#include "core/image/tiff_writer.h"
#include "core/render/overview_image.h"
#include "core/report/slide_facts.h"
#include "core/slide/content_key.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace histolens {
namespace {

constexpr int resultFormatVersion = 1;
constexpr float unreadableScore = -1;

QJsonObject describeGrid(const HeatmapGrid& grid)
{
    return {{"width", grid.size.width},  {"height", grid.size.height}, {"origin_x", grid.origin.x},
            {"origin_y", grid.origin.y}, {"step_x", grid.step.width},  {"step_y", grid.step.height},
            {"step_um", grid.cellUm},    {"not_analysed", "NaN"},      {"unreadable", unreadableScore}};
}

QByteArray heatmapTiff(const Heatmap& map, int threads)
{
    const HeatmapGrid& grid = map.grid();
    const TiffDescription description{.mpp = {grid.cellUm, grid.cellUm},
                                      .text = QJsonDocument(describeGrid(grid)).toJson(QJsonDocument::Compact)};
    return encodeFloatTiff(grid.size, HeatmapGrid::blockSide, description, threads, [&](cv::Point place) {
        cv::Mat1f values = map.read(grid.blockCells(grid.blockAt(place)));
        std::for_each_n(values[0], values.total(), [](float& value) {
            if (!std::isnan(value)) {
                value = value == Heatmap::unreadable ? unreadableScore : scoreOf(value);
            }
        });
        return values;
    });
}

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

QJsonObject summarise(const Slide& slide, const Model& model, const SlideResult& result)
{
    QJsonObject described = describeSlide(withUserScale(slide.info(), result.mpp));
    described["code"] = slideCode(contentKey(slide));
    const Findings& findings = result.findings;
    const auto included = static_cast<int>(std::ranges::count(result.edits, true, &AreaEdit::include));
    return {{"format_version", resultFormatVersion},
            {"program", "Histolens " HISTOLENS_VERSION},
            {"notice", QString("For research use. Candidates are not a diagnosis. " + model.scope).trimmed()},
            {"score", findings.slideScore},
            {"max_probability", findings.maxScore},
            {"candidates", static_cast<int>(findings.candidates.size())},
            {"detections", static_cast<int>(findings.points.size())},
            {"analysed_mm2", result.coverage.analysedMm2},
            {"unreadable_mm2", result.coverage.unreadableMm2},
            {"unreadable_tiles", slide.unreadableTiles()},
            {"slide", described},
            {"heatmap", describeGrid(result.map.grid())},
            {"model", QJsonObject{{"name", model.name},
                                  {"sha256", model.sha256},
                                  {"mpp", model.mpp},
                                  {"window_px", nn::InvariantLayout::windowPx},
                                  {"scope", model.scope}}},
            {"settings", QJsonObject{{"precision", nameOf(result.precision)},
                                     {"device", "cpu"},
                                     {"threshold", result.settings.operatingPoint.threshold},
                                     {"smoothing_um", result.settings.operatingPoint.smoothingUm},
                                     {"nms_radius_um", result.settings.nmsRadiusUm},
                                     {"included_regions", included},
                                     {"excluded_regions", static_cast<int>(result.edits.size()) - included}}}};
}

} // namespace

QJsonObject writeResult(const QString& folder, const Slide& slide, const Model& model, const SlideResult& result,
                        int threads)
{
    if (result.coverage.pendingMm2 > 0) {
        throw Error(slide.path(), "its scan is not finished");
    }
    if (result.coverage.analysedMm2 == 0 && result.coverage.unreadableMm2 > 0) {
        throw Error(slide.path(), "the file is damaged: none of its tissue can be read");
    }
    const QDir files(folder);
    // An earlier summary must not vouch for a mixture of old and new files.
    QFile::remove(files.filePath(summaryFileName));
    writeFile(files.filePath("heatmap.tif"), heatmapTiff(result.map, threads));
    writeFile(files.filePath("detections.csv"), detectionsCsv(result.findings.points));
    writeFile(files.filePath("lesions.geojson"), lesionsGeoJson(result.findings.candidates, slide.info().bounds));
    writeImage(files.filePath("overview.png"),
               overviewImage(slide, result.map, result.findings.points, result.settings.operatingPoint.threshold));
    QJsonObject summary = summarise(slide, model, result);
    writeFile(files.filePath(summaryFileName), QJsonDocument(summary).toJson());
    return summary;
}

} // namespace histolens
