#pragma once

#include "core/geometry/geometry.h"

#include <QRect>

#include <functional>

namespace histolens {

/// Calls `fill(y, first, end)` for each run of pixels in `clip` whose centres lie within the closed rings.
void forEachSpan(const Trace& rings, const QRect& clip, const std::function<void(int, int, int)>& fill);

} // namespace histolens
