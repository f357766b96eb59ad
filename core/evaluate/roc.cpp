#include "core/evaluate/roc.h"

#include "core/base/error.h"
#include <algorithm>
#include <ranges>

namespace histolens {

Curve rocCurve(std::vector<ScoredCase> cases)
{
    std::ranges::sort(cases, std::greater(), &ScoredCase::score);
    Curve points{{.threshold = INFINITY}};
    CurvePoint counts;
    for (const auto& tied :
         cases | std::views::chunk_by([](const auto& a, const auto& b) { return a.score == b.score; })) {
        std::ranges::for_each(tied, [&](const ScoredCase& one) { ++(one.positive ? counts.y : counts.x); });
        counts.threshold = tied.front().score;
        points.push_back(counts);
    }
    if (counts.x == 0 || counts.y == 0) {
        return {};
    }
    for (CurvePoint& point : points) {
        point.x /= counts.x;
        point.y /= counts.y;
    }
    return points;
}

double areaUnder(const Curve& curve)
{
    double area = 0;
    for (const auto& [before, after] : curve | std::views::pairwise) {
        area += (after.x - before.x) * (before.y + after.y) / 2;
    }
    return area;
}

double rocAuc(std::vector<ScoredCase> cases)
{
    const Curve curve = rocCurve(std::move(cases));
    if (curve.empty()) {
        throw Error("an AUC needs both tumour and other cases");
    }
    return areaUnder(curve);
}

} // namespace histolens
