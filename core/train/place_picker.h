#pragma once

#include "core/slide/geometry.h"
#include "core/train/examples.h"

namespace histolens {

/// Draws places evenly from the marked pixels of a mask. It keeps only their runs.
class PlacePicker {
public:
    PlacePicker() = default;
    PlacePicker(const cv::Mat1b& mask, const Level0Rect& box);

    bool isEmpty() const { return m_runs.empty(); }
    Level0Point draw(Random& random) const;

private:
    struct Run {
        cv::Point last;
        std::uint32_t total = 0; ///< of the marked pixels up to that one
    };

    Level0Rect m_box;
    cv::Size m_size;
    std::vector<Run> m_runs;
};

} // namespace histolens
