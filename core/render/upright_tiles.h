#pragma once

#include "core/slide/slide.h"

#include <QTransform>

namespace histolens {

/// Fills `chunk` of `frame` from the cached tiles under `area` of a level, with bilinear filtering across their edges.
/// The transform may scale and mirror, but not turn. Returns false, having drawn nothing, if a tile is not ready.
///
/// QPainter gives the same picture, but only after the tiles are copied into one image.
bool drawUprightTiles(Pixels& frame, const QRect& chunk, const Slide& slide, int level, cv::Rect area,
                      const QTransform& levelToScreen);

} // namespace histolens
