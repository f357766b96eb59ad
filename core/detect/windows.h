#pragma once

#include "core/detect/scan_area.h"
#include "core/engine/engine.h"
#include "core/slide/slide.h"

namespace histolens {

// A model's windows on a slide. Each is centred on a cell of the grid.

/// What the windows of these cells cover together.
Level0Rect windowsBox(const HeatmapGrid& grid, const Model& model, cv::Rect cells);
/// Those pixels, at the model's scale.
Region readWindowsBox(const Slide& slide, const HeatmapGrid& grid, const Model& model, cv::Rect cells,
                      const std::stop_token& stop);

struct Windows {
    std::vector<cv::Point> cells;
    std::vector<Pixels> pixels;
    std::vector<cv::Point> unreadable; ///< these have no pixels
};

/// Decodes and resamples the cells' surroundings once, so they should lie close together.
Windows readWindows(const Slide& slide, const HeatmapGrid& grid, const Model& model, std::span<const cv::Point> cells,
                    const std::stop_token& stop);

/// A small piece of a block, which one thread does at a time.
struct BlockPart {
    int block = 0;
    cv::Rect cells; ///< within the block
    int wanted = 0; ///< how many of them are to be done
};

/// The side, in cells, of the parts that suit a model that takes one window at a time.
int partSide(const Model& model);
/// Cuts the marked cells of a block into squares of `side`, each trimmed to them.
std::vector<BlockPart> partsOf(int block, const cv::Mat1b& wanted, int side);

/// The engine for a slide. Its precision is checked on samples of this slide's tissue.
Engine engineForScan(const Slide& slide, const ScanArea& area, const Model& model, Precision requested, int threads,
                     const JobControl& job);

} // namespace histolens
