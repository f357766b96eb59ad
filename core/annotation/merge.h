#pragma once

#include "core/annotation/shape_set.h"

namespace histolens {

/// What to put into `own` so that it has all that happened to `incoming`, with their lineages as they are.
/// A shape that was changed on both sides is kept in both versions, which share a dispute; one that was changed on
/// one side and deleted on the other is kept, in dispute by itself. Both sides come to the same result.
ShapeList mergedVersions(const ShapeSet& own, const ShapeList& incoming);

/// The edit that adds the shapes of a file. Those that are there already are left out. One whose id is known
/// replaces that shape if this was not changed since the file was written, and else joins it in a dispute.
std::vector<Shape> importEdit(const ShapeSet& own, const ShapeList& incoming);

} // namespace histolens
