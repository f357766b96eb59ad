#pragma once

#include "core/annotation/shape.h"

namespace histolens {

/// "x,y,width,height" in level-0 pixels, or empty if it is not of that form. Throws Error if it has no area.
std::optional<Level0Rect> parseBox(const QString& text);
/// The geometries of those shapes that are areas.
std::vector<Geometry> areasOf(const ShapeList& shapes);

} // namespace histolens
