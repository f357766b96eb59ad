#pragma once

#include "core/image/pixels.h"
#include "core/slide/geometry.h"

namespace histolens {

/// Marks with 255 whatever in an overview at `mpp` might be tissue, with a margin around it.
/// It errs towards inclusion: pale tissue and fat count, and so do dust and ink.
cv::Mat1b findTissue(const Pixels& overview, double mpp);

/// Takes from such a mask its rim of bare glass, which the margin and JPEG's bleeding colours add.
cv::Mat1b withoutGlassRim(const cv::Mat1b& tissue, const Pixels& overview, double mpp);

/// Whether an overview shows lights on a dark ground rather than stain on bright glass.
bool looksFluorescent(const Pixels& overview);

/// The extent of the tissue in a picture of `bounds`, or all of them if none shows. It needs no scale.
Level0Rect tissueBounds(const Pixels& picture, const Level0Rect& bounds);

} // namespace histolens
