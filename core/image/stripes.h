#pragma once

#include "core/image/pixels.h"

namespace histolens {

constexpr int stripePeriod = 16;

/// The look of what could not be read, on the slide and on the heatmap: black and white, like no stain or score.
inline Colour unreadableColour(int x, int y)
{
    return (x + y) % stripePeriod >= stripePeriod / 2 ? rgb(40, 40, 40) : rgb(235, 235, 235);
}

} // namespace histolens
