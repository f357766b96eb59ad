#pragma once

#include "core/detect/heatmap.h"
#include "core/geometry/geometry.h"
#include <QJsonArray>

namespace histolens {

/// A user's correction to the tissue mask.
struct AreaEdit {
    bool include = false;
    Level0Ring outline;

    bool operator==(const AreaEdit&) const = default;
};

/// The cells that a scan covers.
struct ScanArea {
    HeatmapGrid grid;
    cv::Mat1b tissue;            ///< a pixel for each cell, or for each square of a few
    std::vector<AreaEdit> edits; ///< where they overlap, the later one counts

    std::vector<Geometry> regions; ///< if there are any, only the cells with their centres in one count

    int cellsPerMaskPixel() const { return grid.size.width / tissue.cols; }
    /// 255 for each cell of the block that is covered.
    cv::Mat1b cellsOf(int block) const;

    /// The covered cells of a block for which `map` has no logit.
    cv::Mat1b cellsLacking(const Heatmap& map, int block) const;
};

QJsonArray toJson(const std::vector<AreaEdit>& edits);
std::vector<AreaEdit> areaEditsFromJson(const QJsonArray& json);

} // namespace histolens
