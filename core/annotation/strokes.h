#pragma once

#include "core/annotation/operations.h"
#include "core/annotation/picking.h"

namespace histolens {

// What the brush, the eraser, the wand and the points tool do to the shapes.

/// The area that a round brush covers along `path`.
Geometry brushArea(const Level0Ring& path, double radius);
/// Adds an area or points to the first of `near` that is unlocked and has the class, or else makes a new shape.
Edit paintStrokeOnto(const ShapeList& near, const QString& className, const Geometry& stroke);
/// Erases from the selected areas or, if it touches none of those, from all that are shown.
Edit eraseStroke(const ShownShapes& shown, const ShapeList& selected, const Geometry& stroke);
/// Removes the nearest point within reach, and with the last one its shape.
Edit removePoint(const ShownShapes& shown, Level0Point place, double reach);

} // namespace histolens
