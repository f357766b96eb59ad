#pragma once

#include "core/geometry/geometry.h"

#include <opencv2/core.hpp>

namespace histolens {

/// The outline of a mask's pixels, in the mask's own coordinates. It runs through the corners of pixels with their
/// stair steps smoothed away, and is valid.
Geometry traceOutline(const cv::Mat1b& region);

} // namespace histolens
