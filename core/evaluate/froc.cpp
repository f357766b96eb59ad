#include "core/evaluate/froc.h"

#include <numeric>

namespace histolens {

Froc::Froc(const std::vector<LesionHits>& slides) : m_slides(slides.size())
{
    for (std::size_t slide = 0; slide < slides.size(); ++slide) {
        for (const auto& lesion : slides[slide].lesions) {
            m_events.push_back({.score = lesion.score, .slide = slide, .isLesion = true});
        }
        for (const Detection& detection : slides[slide].falsePositives) {
            m_events.push_back({.score = detection.score, .slide = slide});
        }
    }
    std::ranges::sort(m_events, std::greater(), &Event::score);
}

Curve Froc::curve(std::span<const int> weights) const
{
    Curve points{{.threshold = 1}};
    CurvePoint counts;
    for (const auto& tied :
         m_events | std::views::chunk_by([](const Event& a, const Event& b) { return a.score == b.score; })) {
        for (const Event& event : tied) {
            (event.isLesion ? counts.y : counts.x) += weights.empty() ? 1 : weights[event.slide];
        }
        counts.threshold = tied.front().score;
        points.push_back(counts);
    }
    if (counts.y == 0) {
        return {};
    }
    // A score of zero stands for a lesion that was not hit, and is no threshold.
    if (counts.threshold == 0) {
        points.pop_back();
    }
    for (CurvePoint& point : points) {
        point.x /= static_cast<double>(m_slides);
        point.y /= counts.y;
    }
    return points;
}

std::array<double, frocRates.size()> Froc::sensitivities(const Curve& curve)
{
    std::array<double, frocRates.size()> values{};
    std::ranges::transform(frocRates, values.begin(), [&](double rate) {
        const auto after = std::ranges::upper_bound(curve, rate, {}, &CurvePoint::x);
        const CurvePoint& before = *std::prev(after);
        return after == curve.end() ? before.y
                                    : std::lerp(before.y, after->y, (rate - before.x) / (after->x - before.x));
    });
    return values;
}

double Froc::score(const Curve& curve)
{
    const auto values = sensitivities(curve);
    return std::reduce(values.begin(), values.end()) / values.size();
}

} // namespace histolens
