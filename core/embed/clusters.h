#pragma once

#include "core/job/job_control.h"
#include <opencv2/core.hpp>

namespace histolens {

/// Rows of features with their squared lengths, for distances by matrix products.
struct MeasuredRows {
    explicit MeasuredRows(cv::Mat1f features);
    MeasuredRows(cv::Mat1f features, std::vector<float> theirSquares)
        : rows(std::move(features)), squares(std::move(theirSquares))
    {
    }
    MeasuredRows range(int first, int end) const
    {
        return {rows.rowRange(first, end), {squares.begin() + first, squares.begin() + end}};
    }

    cv::Mat1f rows;
    std::vector<float> squares;
};

/// For each row of `a`, its squared distance to each of `b`, less its own squared length.
void distancesBetween(const cv::Mat1f& a, const MeasuredRows& b, cv::Mat1f& distances);
/// For each row, the positions of its `count` nearest centres, nearest first.
cv::Mat1i nearestCentres(const cv::Mat1f& rows, const MeasuredRows& centres, int count, int threads,
                         const std::stop_token& stop = {});
/// k-means on a sample of the rows. The same for the same seed.
MeasuredRows findCentres(const cv::Mat1f& rows, int count, int rounds, std::uint64_t seed, int threads,
                         const std::stop_token& stop = {});
cv::Mat1f takeRows(const cv::Mat1f& rows, std::span<const int> positions);

} // namespace histolens
