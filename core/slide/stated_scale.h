#pragma once

#include "core/slide/slide_info.h"

namespace histolens {

/// Sets the scale of `info` from its properties, under OpenSlide's names, if they hold a believable one.
void readStatedScale(SlideInfo& info);

} // namespace histolens
