#pragma once

#include "core/annotation/shape.h"
#include "core/slide/slide_info.h"

namespace histolens {

/// The areas of an annotation file, or the box "x,y,width,height" in level-0 pixels. Throws Error if there is none.
std::vector<Geometry> regionsOf(const QString& text, const SlideInfo& slide);
/// The geometries of those shapes that are areas.
std::vector<Geometry> areasOf(const ShapeList& shapes);

} // namespace histolens
