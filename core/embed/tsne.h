#pragma once

#include "core/job/job_control.h"
#include <opencv2/core.hpp>

namespace histolens {

struct TsneOptions {
    static constexpr double leastPerplexity = 2;
    static constexpr double mostPerplexity = 200;

    double perplexity = 30;
    std::uint64_t seed = 0;
    int threads = 0;
};

using Layout2d = std::vector<cv::Point2f>;

/// A point for each row (van der Maaten and Hinton 2008). Equal rows share theirs. The seed alone decides the result,
/// whatever the number of threads. `onLayout` sees it settle. Throws Cancelled.
Layout2d tsne(const cv::Mat1f& rows, const TsneOptions& options, const JobControl& job,
              const std::function<void(const Layout2d&)>& onLayout = {});

} // namespace histolens
