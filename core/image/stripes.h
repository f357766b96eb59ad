#pragma once

#include "core/image/pixels.h"

namespace histolens {

/// The look of what could not be read, on the slide and on the heatmap: black and white, like no stain or score.
inline Colour unreadableColour(int x, int y)
{
    return ((x + y) & 8) != 0 ? rgb(40, 40, 40) : rgb(235, 235, 235);
}

} // namespace histolens
