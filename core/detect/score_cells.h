#pragma once

#include "core/detect/windows.h"

namespace histolens {

/// Logits for a rectangle of a block, for each mapped class.
struct ScoredCells {
    cv::Rect cells;
    std::vector<cv::Mat1f> logits;
};

/// Scores parts of blocks, by the plan that the engine's model needs. `wanted` marks cells of the whole block.
struct CellScorer {
    const Slide& slide;
    const HeatmapGrid& grid;
    const Engine& engine;
    std::stop_token stop;

    ScoredCells score(const BlockPart& part, const cv::Mat1b& wanted) const;
    /// One orientation of one window stands in for each square of `spacing` cells.
    ScoredCells draft(const BlockPart& part, const cv::Mat1b& wanted, int spacing) const;
};

} // namespace histolens
