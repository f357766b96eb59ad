#pragma once

#include "core/annotation/shape.h"

namespace histolens {

// A shape as workspaces store it. Users' work is in this form: any change to it needs a new schema and a migration.

void appendShape(QByteArray& bytes, const Shape& shape);
/// The shapes that were appended. Throws Error if the bytes are damaged.
ShapeList shapesIn(const QByteArray& bytes);

} // namespace histolens
