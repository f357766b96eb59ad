#pragma once

#include "core/annotation/shape.h"

#include <QVariant>

namespace histolens {

/// The columns of the table of shapes, in the window and in its CSV file.
enum class ShapeColumn : std::uint8_t { Name, Class, Form, Area, Length, Points, State, Author, Changed, Note, Id };
constexpr int shapeColumnCount = 11;

/// With its unit, which is pixels for a slide with no scale.
QString headingOf(ShapeColumn column, bool hasScale);
/// Text, a number in µm or µm², a time, or nothing where the column does not apply.
QVariant cellOf(const Shape& shape, ShapeColumn column, std::optional<Mpp> mpp);

void sortShapes(ShapeList& shapes, ShapeColumn column, Qt::SortOrder order, std::optional<Mpp> mpp);
/// Throws Error.
void writeShapeTable(const QString& path, const ShapeList& shapes, std::optional<Mpp> mpp);

} // namespace histolens
