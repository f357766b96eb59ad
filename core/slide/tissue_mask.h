#pragma once

#include "core/image/pixels.h"

namespace histolens {

/// Marks with 255 whatever in an overview at `mpp` might be tissue, with a margin around it.
/// It errs towards inclusion: pale tissue and fat count, and so do dust and ink.
cv::Mat1b findTissue(const Pixels& overview, double mpp);

/// Whether an overview shows lights on a dark ground rather than stain on bright glass.
bool looksFluorescent(const Pixels& overview);

/// The colour of bare glass in an overview, or white if it shows none.
Colour glassColour(const Pixels& overview);

} // namespace histolens
