#pragma once

#include "core/geometry/geometry.h"

#include <optional>

namespace histolens {

// The places at which a geometry can be reshaped: its vertices, or the corners around a rectangle or an ellipse.
// What these functions return may cross itself until it is tidied.

struct Handle {
    std::size_t part = 0;
    std::size_t ring = 0;
    std::size_t index = 0;
    Level0Point place;
};

std::vector<Handle> handlesWithin(const Geometry& geometry, const Level0Rect& area);
std::optional<Handle> nearestHandle(const Geometry& geometry, Level0Point point, double reach);

Geometry withHandleMoved(const Geometry& geometry, const Handle& handle, Level0Point place);
/// Just what that move changes, which is quick to make however long the outline is.
Geometry edgesMovedBy(const Geometry& geometry, const Handle& handle, Level0Point place);
/// Unchanged if too few vertices would be left.
Geometry withoutVertex(const Geometry& geometry, const Handle& handle);
/// With `point` as a new vertex of the nearest edge.
Geometry withVertex(const Geometry& geometry, Level0Point point);

} // namespace histolens
