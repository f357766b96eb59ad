#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace histolens {

/// The outer ring of one 4-connected region of a mask, then its holes. Rings are closed, run through
/// the corners of pixels with their stair steps smoothed away, and together make a valid polygon.
std::vector<std::vector<cv::Point2d>> traceOutline(const cv::Mat1b& region);

} // namespace histolens
