#pragma once

#include "core/render/max_pyramid.h"

namespace histolens {

/// A heatmap made ready for drawing. Copies are cheap and independent.
class HeatPicture {
public:
    /// In the order in which they win when the picture shrinks.
    enum State : uchar { NotAnalysed, Analysed, Unreadable };

    /// Rounded up, so that a cell at the threshold is never drawn as below it.
    static uchar byteOf(double score) { return static_cast<uchar>(std::ceil(score * 255)); }

    /// Redoes only the blocks that differ from the last call's.
    void update(const Heatmap& map);

    bool isNull() const { return m_scores.isNull(); }
    const Heatmap& map() const { return m_map; }
    const MaxPyramid& scores() const { return m_scores; }
    const MaxPyramid& states() const { return m_states; }

private:
    Heatmap m_map;
    MaxPyramid m_scores;
    MaxPyramid m_states;
};

} // namespace histolens
