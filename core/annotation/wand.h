#pragma once

#include "core/geometry/geometry.h"
#include "core/slide/slide.h"

namespace histolens {

/// The tissue that joins `seed` and looks like it, within `radius` of it. `grain` is the side in level-0 pixels of
/// the detail that counts, so the wand follows cells at high power and whole regions at low power.
Geometry wandRegion(const Slide& slide, Level0Point seed, double radius, double grain);

} // namespace histolens
