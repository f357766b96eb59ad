#pragma once

#include <array>
#include <cstdint>

namespace histolens::nn {

/// The sizes of an orientation-invariant network.
struct InvariantLayout {
    /// Every strided layer covers this window exactly (96, 46, 44, 22, 18, 9, 5); a remainder would break the symmetry.
    static constexpr int windowPx = 96;
    static constexpr int stridePx = 8;
    /// Side of the feature map of one window, which the head averages.
    static constexpr int featureSide = 5;

    /// Filter sets in the stem and the two blocks. Each set is one filter in eight orientations.
    std::array<std::int64_t, 3> sets{4, 8, 16};
    std::int64_t classes = 2;
};

} // namespace histolens::nn
