#pragma once

#include "core/image/pixels.h"

namespace histolens {

/// Resizes the part of `source` inside `box`, whose edges may be fractional, as Pillow's bilinear resize does:
/// antialiased when shrinking. Pixels around the box take part, so that neighbouring boxes join without a seam.
Pixels resample(const Pixels& source, const cv::Rect2d& box, cv::Size size);

/// The source pixels that `resample` reads for this box.
cv::Rect resampleReach(const cv::Rect2d& box, cv::Size size);

/// The square of `side` pixels at the centre of `image` after shrinking it by `downsample`.
/// An image that is too small is mirrored out to that size.
Pixels centreWindow(const Pixels& image, double downsample, int side);

} // namespace histolens
