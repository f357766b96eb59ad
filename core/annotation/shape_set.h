#pragma once

#include "core/annotation/shape.h"

#include <QHash>
#include <QList>

namespace histolens {

/// The shapes of one slide. Each keeps its position for good, even once deleted. Copies are cheap and independent.
class ShapeSet {
public:
    ShapeSet() = default;
    explicit ShapeSet(const ShapeList& shapes);

    /// With the deleted ones.
    const QList<ShapePtr>& all() const { return m_shapes; }
    ShapeList existing() const;
    /// -1 if the id is unknown.
    qsizetype positionOf(const QUuid& id) const { return m_positions.value(id, -1); }
    /// For an unknown id, a deleted shape with no lineage, which any other version supersedes.
    ShapePtr find(const QUuid& id) const;

    /// Adds a shape, or replaces the one of its id. Returns its position.
    qsizetype put(const ShapePtr& shape);

private:
    QList<ShapePtr> m_shapes;
    QHash<QUuid, qsizetype> m_positions;
};

} // namespace histolens
