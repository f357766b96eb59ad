#pragma once

#include "core/annotation/shape_set.h"

#include <QSet>

namespace histolens {

/// The shapes of a slide that are on show.
struct ShownShapes {
    ShapeSet shapes;
    QSet<QString> hiddenClasses;

    bool shows(const Shape& shape) const { return shape.exists() && !hiddenClasses.contains(shape.className); }
    ShapeList all() const;
    /// The shapes that lie at `point` or pass within `reach` of it, smallest first.
    ShapeList at(Level0Point point, double reach) const;
    /// The shapes that lie wholly within a convex `frame`.
    ShapeList within(const Geometry& frame) const;
};

} // namespace histolens
