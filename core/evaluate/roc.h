#pragma once

#include <vector>

namespace histolens {

struct ScoredCase {
    double score = 0;
    bool positive = false;
};

/// The area under the ROC curve, with ties counting half. Throws Error unless both kinds of case are present.
double rocAuc(std::vector<ScoredCase> cases);

} // namespace histolens
