#pragma once

#include "core/evaluate/lesion_hits.h"
#include "core/evaluate/roc.h"

namespace histolens {

constexpr std::array frocRates{0.25, 0.5, 1.0, 2.0, 4.0, 8.0}; ///< false positives per slide

/// The original FROC of Camelyon16.
class Froc {
public:
    explicit Froc(const std::vector<LesionHits>& slides);

    /// Sensitivity against false positives per slide, from the origin on. Each slide counts as often as its weight
    /// says, or once if there are none. Empty without a lesion.
    Curve curve(std::span<const int> weights = {}) const;

    /// At each of the rates.
    static std::array<double, frocRates.size()> sensitivities(const Curve& curve);
    static double score(const Curve& curve);

private:
    struct Event {
        float score = 0;
        std::size_t slide = 0;
        bool isLesion = false;
    };

    std::size_t m_slides;
    std::vector<Event> m_events; ///< highest first
};

} // namespace histolens
