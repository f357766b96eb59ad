#pragma once

#include "core/detect/heatmap.h"
#include "core/model/model.h"

namespace histolens {

/// The reference code of the Camelyon16 methods clears 186 µm to each side.
constexpr double defaultNmsRadiusUm = 200;
constexpr double leastNmsRadiusUm = 20;
constexpr double maxNmsRadiusUm = 2000;

struct FindingSettings {
    OperatingPoint operatingPoint;
    double nmsRadiusUm = defaultNmsRadiusUm;

    bool operator==(const FindingSettings&) const = default;
};

struct Detection {
    float score = 0;
    Level0Point place;
};

/// A connected region at or above the threshold, for a person to look at.
struct Candidate {
    Detection peak;
    std::vector<Level0Ring> outline; ///< the outer ring, then holes
    double areaMm2 = 0;
    double marginUm = 0; ///< by which smoothing has drawn the outline inwards
    double lengthMm = 0; ///< the longest extent, with that margin
    double excess = 0;   ///< logits above the threshold's, summed over the area in mm²
};

struct Findings {
    std::vector<Detection> points;     ///< highest first
    std::vector<Candidate> candidates; ///< greatest excess first
    float maxScore = 0;
    /// The maximum score plus the excess of all candidates. It keeps growing where the maximum alone would stop at 1.
    double slideScore = 0;
};

/// `smoothingUm` is what the map was smoothed with.
/// The points follow Zheng et al.: take the maximum, clear a radius around it, and repeat down to the threshold.
Findings findFindings(const Heatmap& map, double threshold, double nmsRadiusUm, double smoothingUm = 0);

} // namespace histolens
