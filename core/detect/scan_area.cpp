#include "core/detect/scan_area.h"
#include "core/geometry/to_qt.h"

#include "core/geometry/spans.h"
#include <opencv2/imgproc.hpp>

namespace histolens {

cv::Mat1b ScanArea::cellsOf(int block) const
{
    const cv::Rect place = grid.blockCells(block);
    cv::Mat1b cells = cv::Mat1b::zeros(place.size());
    const cv::Rect onGrid = place & cv::Rect({}, grid.size);
    cv::Mat1b inside = cells(onGrid - place.tl());
    const cv::Mat1b mask = tissue(cv::Rect(onGrid.tl() / cellsPerMaskPixel(), onGrid.size() / cellsPerMaskPixel()));
    if (cv::hasNonZero(mask)) {
        cv::resize(mask, inside, inside.size(), 0, 0, cv::INTER_NEAREST);
    }
    constexpr int fractionBits = 4;
    for (const AreaEdit& edit : edits) {
        std::vector<cv::Point> corners;
        corners.reserve(edit.outline.size());
        for (const Level0Point& point : edit.outline) {
            corners.emplace_back((grid.toCells(point) - cv::Point2d(place.x + 0.5, place.y + 0.5)) *
                                 (1 << fractionBits));
        }
        cv::fillPoly(inside, std::vector{corners}, edit.include ? 255 : 0, cv::LINE_8, fractionBits);
    }
    if (!regions.empty()) {
        cells &= cellsWithin(regions, grid.toSlide(place), place.size());
    }
    return cells;
}

cv::Mat1b ScanArea::cellsLacking(const Heatmap& map, int block) const
{
    cv::Mat1b cells = cellsOf(block);
    if (!map.block(block).empty()) {
        cells.setTo(0, analysedCells(map.block(block)));
    }
    return cells;
}

QJsonArray toJson(const std::vector<AreaEdit>& edits)
{
    QJsonArray json;
    for (const AreaEdit& edit : edits) {
        json.append(QJsonObject{{"include", edit.include}, {"outline", toJson(edit.outline)}});
    }
    return json;
}

std::vector<AreaEdit> areaEditsFromJson(const QJsonArray& json)
{
    std::vector<AreaEdit> edits;
    for (const auto edit : json) {
        edits.push_back({.include = edit.toObject().value("include").toBool(),
                         .outline = ringFromJson(edit.toObject().value("outline").toArray())});
    }
    return edits;
}

} // namespace histolens
