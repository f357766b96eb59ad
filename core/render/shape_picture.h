#pragma once

#include "core/annotation/shape_set.h"
#include <array>

namespace histolens {

/// What it takes to draw a shape that is small on the screen, packed so that a frame can visit them all.
struct Sketch {
    static constexpr int corners = 8;

    float x = 0; ///< the centre of its box, in level-0 pixels
    float y = 0;
    float halfWidth = 0;
    float halfHeight = 0;
    QRgb ownColour = 0;
    std::int32_t classIndex = -1; ///< -1 for a deleted shape
    Form form = Form::Polygon;
    bool isDashed = false;
    bool isLabelled = false;
    bool hasCorners = false;
    /// The outline's outermost points in eight directions, from -127 to 127 across the box.
    std::array<std::array<std::int8_t, 2>, corners> outline{};
};

/// A slide's shapes, ready to be drawn. Copies are cheap and independent.
class ShapePicture {
public:
    /// Sketches only what has changed.
    void update(const ShapeSet& shapes);

    const ShapeSet& shapes() const { return m_shapes; }
    /// In the order of the shapes.
    const QList<Sketch>& sketches() const { return m_sketches; }
    /// The positions of the shapes that have a name or are in dispute.
    const QList<qsizetype>& labelled() const { return m_labelled; }
    const QStringList& classNames() const { return m_classNames; }
    qsizetype countOf(const QString& className) const { return m_counts.value(m_classIndices.value(className, -1)); }
    qsizetype count() const;
    qsizetype pointCount() const { return m_pointCount; }

private:
    void tally(const Shape& shape, int change);

    ShapeSet m_shapes;
    QList<Sketch> m_sketches;
    QList<qsizetype> m_labelled;
    QStringList m_classNames;
    QHash<QString, int> m_classIndices;
    QList<qsizetype> m_counts;
    qsizetype m_pointCount = 0;
};

} // namespace histolens
