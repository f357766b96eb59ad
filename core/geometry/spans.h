#pragma once

#include "core/geometry/geometry.h"

#include <QRect>

#include <functional>
#include <opencv2/core.hpp>

namespace histolens {

/// Calls `fill(y, first, end)` for each run of pixels in `clip` whose centres lie within the closed rings.
void forEachSpan(const Trace& rings, const QRect& clip, const std::function<void(int, int, int)>& fill);

/// 255 for each pixel of an image of `box` whose centre lies in any of the areas.
cv::Mat1b cellsWithin(std::span<const Geometry> areas, const Level0Rect& box, cv::Size size);

} // namespace histolens
