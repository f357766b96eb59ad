#include "core/detect/class_map.h"

namespace histolens {

cv::Mat1b likeliestClasses(const ClassMaps& maps, const Model& model, int block)
{
    if (maps.front().block(block).empty()) {
        return {};
    }
    cv::Mat1f best(HeatmapGrid::blockSide, HeatmapGrid::blockSide, Heatmap::unreadable);
    cv::Mat1b winners = cv::Mat1b::zeros(best.size());
    for (const auto [map, index] : std::views::zip(maps, model.mappedClasses())) {
        const cv::Mat1b isBetter = map.block(block) > best;
        map.block(block).copyTo(best, isBetter);
        winners.setTo(index + 1, isBetter);
    }
    return winners;
}

} // namespace histolens
