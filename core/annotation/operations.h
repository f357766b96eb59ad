#pragma once

#include "core/annotation/shape_set.h"

#include <QSet>

namespace histolens {

/// The shapes that an edit adds, changes or deletes, as they are afterwards.
using Edit = std::vector<Shape>;

// These leave locked shapes alone. They throw Error, with a hint for the user, if there is nothing to do.

Edit deleteShapes(const ShapeList& shapes);
Edit moveShapes(const ShapeList& shapes, QPointF offset);
/// One area in place of several, with the class and name of the largest.
Edit mergeShapes(const ShapeList& shapes);
/// Cuts the smaller areas out of the largest, and deletes those that are not locked.
Edit subtractShapes(const ShapeList& shapes);
/// Cuts the areas along the lines among `shapes`, which are deleted, and makes a shape of each separate part.
Edit splitShapes(const ShapeList& shapes);
Edit fillHoles(const ShapeList& shapes);
/// In level-0 pixels. A negative distance shrinks, but never until nothing is left.
Edit growShapes(const ShapeList& shapes, double distance);
Edit simplifyShapes(const ShapeList& shapes, double tolerance);
Edit classifyShapes(const ShapeList& shapes, const QString& className);
/// Cuts `stroke` out of the areas that it touches.
Edit eraseFrom(const ShapeList& shapes, const Geometry& stroke);

/// Changes each shape, even a locked one.
Edit changeShapes(const ShapeList& shapes, const std::function<void(Shape&)>& change);
/// Ends the disputes of `kept`, and deletes their other versions.
Edit keepVersions(const ShapeSet& all, const ShapeList& kept);
/// The shape with another geometry, which is tidied.
Shape reshaped(const Shape& shape, const Geometry& geometry);
/// The shape with the area or the points of `added`.
Shape extended(const Shape& shape, const Geometry& added);

} // namespace histolens
