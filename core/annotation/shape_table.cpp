#include "core/annotation/shape_table.h"

#include "core/base/files.h"
#include "core/base/table.h"
#include "core/base/text.h"

#include <QCollator>
#include <QDateTime>
#include <QTimeZone>

namespace histolens {

namespace {

QString stateOf(const Shape& shape)
{
    QStringList states{shape.dispute.isNull() ? "" : "Disputed", shape.isModelMade ? "Model-made" : "",
                       shape.isLocked ? "Locked" : ""};
    states.removeAll("");
    return states.join(", ");
}

QString csvText(const QVariant& cell)
{
    if (cell.typeId() == QMetaType::Double) {
        return numberText(cell.toDouble());
    }
    return cell.typeId() == QMetaType::QDateTime ? cell.toDateTime().toString(Qt::ISODate) : cell.toString();
}

template <typename KeyOf>
void sortBy(ShapeList& shapes, Qt::SortOrder order, KeyOf keyOf)
{
    std::vector<std::pair<std::invoke_result_t<KeyOf, const Shape&>, ShapePtr>> keyed;
    for (const ShapePtr& shape : shapes) {
        keyed.emplace_back(keyOf(*shape), shape);
    }
    std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
        return order == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
    });
    std::ranges::transform(keyed, shapes.begin(), [](const auto& entry) { return entry.second; });
}

} // namespace

QString headingOf(ShapeColumn column, bool hasScale)
{
    const QString unit = hasScale ? "µm" : "px";
    return QStringList{
        "Name",    "Class", "Form", "Area (" + unit + "²)", "Length (" + unit + ')', "Points", "State", "Author",
        "Changed", "Note",  "Id"}
        .at(static_cast<int>(column));
}

QVariant cellOf(const Shape& shape, ShapeColumn column, std::optional<Mpp> mpp)
{
    const Mpp scale = mpp.value_or(Mpp::square(1));
    const Geometry& geometry = shape.geometry;
    const bool isPoints = geometry.form() == Form::Points;
    switch (column) {
    case ShapeColumn::Name:
        return shape.name;
    case ShapeColumn::Class:
        return classLabel(shape.className);
    case ShapeColumn::Form:
        return nameOf(geometry.form());
    case ShapeColumn::Area:
        return geometry.isArea() ? QVariant(geometry.area() * scale.x * scale.y) : QVariant();
    case ShapeColumn::Length:
        return isPoints ? QVariant() : QVariant(geometry.length(scale));
    case ShapeColumn::Points:
        return isPoints ? QVariant(static_cast<double>(geometry.vertexCount())) : QVariant();
    case ShapeColumn::State:
        return stateOf(shape);
    case ShapeColumn::Author:
        return shape.author;
    case ShapeColumn::Changed:
        return shape.changedMs == 0 ? QVariant() : QDateTime::fromMSecsSinceEpoch(shape.changedMs, QTimeZone::UTC);
    case ShapeColumn::Note:
        return shape.note;
    case ShapeColumn::Id:
        break;
    }
    return shape.id.isNull() ? QString() : shape.id.toString(QUuid::WithoutBraces);
}

void sortShapes(ShapeList& shapes, ShapeColumn column, Qt::SortOrder order, std::optional<Mpp> mpp)
{
    if (column == ShapeColumn::Changed) {
        sortBy(shapes, order, [](const Shape& one) { return one.changedMs; });
    } else if (column >= ShapeColumn::Area && column <= ShapeColumn::Points) {
        sortBy(shapes, order, [&](const Shape& one) { return cellOf(one, column, mpp).toDouble(); });
    } else {
        // The C locale has no rules for digits.
        QCollator collator(QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale());
        collator.setNumericMode(true);
        sortBy(shapes, order, [&](const Shape& one) { return collator.sortKey(cellOf(one, column, mpp).toString()); });
    }
}

void writeShapeTable(const QString& path, const ShapeList& shapes, std::optional<Mpp> mpp)
{
    const auto line = [](const auto& textOf) {
        QStringList fields;
        for (int column = 0; column < shapeColumnCount; ++column) {
            fields.append(textOf(static_cast<ShapeColumn>(column)));
        }
        return csvLine(fields);
    };
    writeFile(path, [&](QIODevice& file) {
        file.write(spreadsheetMark);
        file.write(line([&](ShapeColumn column) { return headingOf(column, mpp.has_value()); }));
        for (const ShapePtr& shape : shapes) {
            file.write(line([&](ShapeColumn column) { return csvText(cellOf(*shape, column, mpp)); }));
        }
    });
}

} // namespace histolens
