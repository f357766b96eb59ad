#pragma once

#include <vector>

namespace histolens {

struct ScoredCase {
    double score = 0;
    bool positive = false;
};

struct CurvePoint {
    double threshold = 0;
    double x = 0;
    double y = 0;
};
using Curve = std::vector<CurvePoint>;

/// The true against the false positive rate, from the origin on. Empty unless both kinds of case are present.
Curve rocCurve(std::vector<ScoredCase> cases);
double areaUnder(const Curve& curve);
/// The area under the ROC curve, with ties counting half. Throws Error unless both kinds of case are present.
double rocAuc(std::vector<ScoredCase> cases);

} // namespace histolens
