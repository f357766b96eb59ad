#include "core/annotation/shape_set.h"

namespace histolens {

ShapeSet::ShapeSet(const ShapeList& shapes)
{
    for (const ShapePtr& shape : shapes) {
        put(shape);
    }
}

ShapeList ShapeSet::existing() const
{
    ShapeList shapes;
    std::ranges::copy_if(m_shapes, std::back_inserter(shapes), &Shape::exists);
    return shapes;
}

ShapePtr ShapeSet::find(const QUuid& id) const
{
    const qsizetype position = positionOf(id);
    return position < 0 ? shared({.id = id}) : m_shapes.at(position);
}

qsizetype ShapeSet::put(const ShapePtr& shape)
{
    const qsizetype position = *m_positions.tryInsert(shape->id, m_shapes.size()).iterator;
    if (position == m_shapes.size()) {
        m_shapes.append(shape);
    } else {
        m_shapes[position] = shape;
    }
    return position;
}

} // namespace histolens
