#pragma once

#include <cmath>

namespace histolens {

/// A score from 0 to 1.
inline float scoreOf(float logit)
{
    return 1 / (1 + std::exp(-logit));
}

inline float logitOf(double score)
{
    return static_cast<float>(std::log(score / (1 - score)));
}

} // namespace histolens
