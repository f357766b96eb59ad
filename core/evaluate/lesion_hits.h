#pragma once

#include "core/detect/findings.h"
#include "core/geometry/geometry.h"

namespace histolens {

/// A slide's lesions as the organisers of Camelyon16 count them, and which detections hit them.
struct LesionHits {
    struct Lesion {
        Level0Point place; ///< within it
        double lengthUm = 0;
        float score = 0; ///< of its best detection; 0 if it has none
    };

    std::vector<Lesion> lesions; ///< without isolated tumour cells
    int isolated = 0;
    std::vector<Detection> falsePositives;
};

/// Detections in an `ignored` area count for nothing. Throws Error with the cause if the outlines span too much.
LesionHits matchLesions(const std::vector<Geometry>& tumour, const std::vector<Geometry>& ignored,
                        const std::vector<Detection>& detections, double mpp);

} // namespace histolens
