#pragma once

#include "core/slide/geometry.h"

#include <limits>
#include <opencv2/core/mat.hpp>

namespace histolens {

/// Where the cells of a heatmap lie. Each holds the score of the window that is centred on it.
struct HeatmapGrid {
    static constexpr int blockSide = 128; ///< in cells

    Level0Point origin; ///< the top-left corner of the first cell
    cv::Size2d step;    ///< a cell's sides, in level-0 pixels
    cv::Size size;      ///< in cells
    double cellUm = 0;

    /// Whole numbers are the corners of cells.
    Level0Point toSlide(cv::Point2d cell) const
    {
        return {.x = origin.x + cell.x * step.width, .y = origin.y + cell.y * step.height};
    }
    Level0Rect toSlide(const cv::Rect2d& cells) const
    {
        const Level0Point corner = toSlide(cells.tl());
        return {.x = corner.x, .y = corner.y, .width = cells.width * step.width, .height = cells.height * step.height};
    }
    cv::Point2d toCells(Level0Point point) const
    {
        return {(point.x - origin.x) / step.width, (point.y - origin.y) / step.height};
    }
    Level0Point centreOf(cv::Point cell) const { return toSlide(cv::Point2d(cell.x + 0.5, cell.y + 0.5)); }
    double cellMm2() const { return cellUm * cellUm * 1e-6; }

    /// Blocks are numbered row by row. Those at the edges reach beyond `size`.
    cv::Size blocks() const { return (size + cv::Size(blockSide - 1, blockSide - 1)) / blockSide; }
    cv::Point blockPlace(int block) const { return {block % blocks().width, block / blocks().width}; }
    int blockAt(cv::Point place) const { return place.y * blocks().width + place.x; }
    cv::Rect blockCells(int block) const { return {blockPlace(block) * blockSide, cv::Size(blockSide, blockSide)}; }
    std::vector<int> blocksOver(cv::Rect cells) const;

    bool operator==(const HeatmapGrid&) const = default;
};

/// Tumour logits over a slide, stored only where there are any. Blocks are replaced but never changed,
/// so a copy is cheap and safe to hand to another thread.
class Heatmap {
public:
    static constexpr float notAnalysed = std::numeric_limits<float>::quiet_NaN();
    static constexpr float unreadable = -std::numeric_limits<float>::infinity();

    Heatmap() = default;
    explicit Heatmap(const HeatmapGrid& grid) : m_grid(grid), m_blocks(grid.blocks().area()) {}

    const HeatmapGrid& grid() const { return m_grid; }
    int blockCount() const { return static_cast<int>(m_blocks.size()); }

    /// Empty where nothing was analysed.
    const cv::Mat1f& block(int index) const { return m_blocks[index]; }
    void setBlock(int index, cv::Mat1f logits) { m_blocks[index] = std::move(logits); }

    /// A copy of any rectangle of cells, even one that leaves the grid.
    cv::Mat1f read(cv::Rect cells) const;
    float logitAt(Level0Point point) const;

    /// The blocks that were replaced since `earlier` was copied; all of them if it has another grid.
    std::vector<int> blocksChangedSince(const Heatmap& earlier) const;

private:
    HeatmapGrid m_grid;
    std::vector<cv::Mat1f> m_blocks;
};

/// A map for each of Model::mappedClasses.
using ClassMaps = std::vector<Heatmap>;

/// 255 for each cell that holds a logit.
cv::Mat1b analysedCells(const cv::Mat1f& logits);
cv::Mat1b unreadableCells(const cv::Mat1f& logits);

} // namespace histolens
