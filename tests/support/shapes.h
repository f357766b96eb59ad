#pragma once

#include "core/annotation/shape_set.h"

#include <random>

namespace histolens::test {

Geometry rectangle(double x, double y, double width, double height);
/// A ring that never crosses itself, with its vertices between `least` and `most` from the centre.
Level0Ring star(std::mt19937& random, Level0Point centre, double least, double most, int vertices);
/// Of any form, within a square of 1,000 px at `corner`. Some areas have a hole.
Shape randomShape(std::mt19937& random, Level0Point corner = {});

double areaOf(const ShapeList& shapes);
/// Whether the same shapes exist in both, with the same content.
bool haveSameContent(const ShapeSet& a, const ShapeSet& b);

} // namespace histolens::test
