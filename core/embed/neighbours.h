#pragma once

#include "core/job/job_control.h"
#include <opencv2/core.hpp>

namespace histolens {

/// The rows are renumbered so that neighbours lie close in memory.
struct Neighbours {
    std::vector<int> order; ///< for each new number, the row
    cv::Mat1i positions;    ///< by new numbers, in no order
    cv::Mat1f squaredDistances;
};

/// Each row's `count` nearest others, of which there must be as many. Exact up to about 6,000 rows; beyond, each is
/// compared with the clusters that are nearest to it. Throws Cancelled.
Neighbours findNeighbours(const cv::Mat1f& rows, int count, int threads, const JobControl& job);

} // namespace histolens
