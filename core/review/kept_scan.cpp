#include "core/review/kept_scan.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/geometry/to_qt.h"
#include "core/image/image_file.h"

namespace histolens {

QJsonObject KeptScan::describe() const
{
    const HeatmapGrid& grid = area.grid;
    return {{"model", model.name},
            {"sha256", model.sha256},
            {"scope", model.scope},
            {"model_mpp", model.mpp},
            {"precision", nameOf(precision)},
            {"threshold", settings.operatingPoint.threshold},
            {"smoothing_um", settings.operatingPoint.smoothingUm},
            {"nms_radius_um", settings.nmsRadiusUm},
            {"grid", QJsonArray{grid.origin.x, grid.origin.y, grid.step.width, grid.step.height, grid.size.width,
                                grid.size.height, grid.cellUm}},
            {"scan_regions", toJson(area.edits)}};
}

KeptScan KeptScan::described(const QJsonObject& json)
{
    const QJsonValue grid = json["grid"];
    const OperatingPoint point{.smoothingUm = json["smoothing_um"].toDouble(),
                               .threshold = json["threshold"].toDouble()};
    return {.model = {.name = json["model"].toString(),
                      .scope = json["scope"].toString(),
                      .mpp = json["model_mpp"].toDouble(),
                      .classes = {"other", "tumour"},
                      .positive = 1,
                      .operatingPoint = point,
                      .sha256 = json["sha256"].toString()},
            .settings = {.operatingPoint = point, .nmsRadiusUm = json["nms_radius_um"].toDouble()},
            .area = {.grid = {.origin = {.x = grid[0].toDouble(), .y = grid[1].toDouble()},
                              .step = {grid[2].toDouble(), grid[3].toDouble()},
                              .size = {grid[4].toInt(), grid[5].toInt()},
                              .cellUm = grid[6].toDouble()},
                     .edits = areaEditsFromJson(json["scan_regions"].toArray())},
            .precision = precisionNamed(json["precision"].toString())};
}

void KeptScan::save(const Workspace& workspace, const QString& key, const Heatmap& map) const
{
    StoredScan stored(workspace.reviewedFolder(key), area.grid, described(describe()).model, Precision::Auto);
    stored.adopt(map, precision);
    writeFile(stored.folder() + ".png", encodeImage(area.tissue, "png"));
}

std::unique_ptr<StoredScan> KeptScan::load(const Workspace& workspace, const QString& key)
{
    auto stored = std::make_unique<StoredScan>(workspace.reviewedFolder(key), area.grid, model, Precision::Auto);
    const QString path = stored->folder() + ".png";
    cv::extractChannel(readImage(path), area.tissue, 0);
    if (area.tissue.size() * area.cellsPerMaskPixel() != area.grid.size) {
        throw Error(path, "the scan that this slide was reviewed with is damaged");
    }
    return stored;
}

} // namespace histolens
