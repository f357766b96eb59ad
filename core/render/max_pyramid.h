#pragma once

#include "core/detect/heatmap.h"

#include <QTransform>

namespace histolens {

/// A byte for each heatmap cell, with coarser copies that keep the maximum, so that a small focus stays
/// visible at any zoom. It is zero wherever nothing was set. Copies are cheap and independent.
class MaxPyramid {
public:
    /// The bytes under a rectangle of the screen.
    class Patch {
    public:
        uchar least = 0;
        uchar most = 0;

        /// One byte for each pixel of the rectangle. `smooth` interpolates where cells are large enough to see.
        cv::Mat1b onScreen(bool smooth) const;

    private:
        friend MaxPyramid;
        cv::Mat1b m_cells;
        cv::Matx23d m_screenToCells;
        cv::Size m_screenSize;
        double m_cellSide = 0; ///< on the screen
    };

    MaxPyramid() = default;
    explicit MaxPyramid(const HeatmapGrid& grid);

    const HeatmapGrid& grid() const { return m_grid; }
    bool isNull() const { return m_levels.empty(); }

    /// Replaces blocks by what `bytesOf` gives for them, which may be empty for all zeros.
    void setBlocks(const std::vector<int>& blocks, const std::function<cv::Mat1b(int)>& bytesOf);

    Patch patch(const QTransform& screenToSlide, const QRect& area) const;

private:
    struct Plane {
        HeatmapGrid grid; ///< only its size is used
        std::vector<cv::Mat1b> blocks;

        cv::Mat1b read(cv::Rect cells) const;
    };

    HeatmapGrid m_grid;
    std::vector<Plane> m_levels;
};

} // namespace histolens
