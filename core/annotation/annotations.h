#pragma once

#include "core/annotation/shape_class.h"
#include "core/base/remarks.h"

namespace histolens {

constexpr qsizetype maxShapeCount = 2'000'000;
constexpr double maxCoordinate = 1e8;

/// The content of an annotation file, in level-0 pixels. A shape's id is null unless the file gives one.
struct Annotations {
    ShapeList shapes;
    ClassList classes;
    Remarks remarks; ///< on what was repaired or left out
};

} // namespace histolens
