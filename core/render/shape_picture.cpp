#include "core/render/shape_picture.h"

#include "core/annotation/shape_class.h"
#include <numeric>

namespace histolens {

namespace {

Sketch sketchOf(const Shape& shape, int classIndex)
{
    const Geometry& geometry = shape.geometry;
    const Level0Rect& box = geometry.box();
    Sketch sketch{.x = static_cast<float>(box.centre().x),
                  .y = static_cast<float>(box.centre().y),
                  .halfWidth = static_cast<float>(box.width / 2),
                  .halfHeight = static_cast<float>(box.height / 2),
                  .ownColour = shape.className.isEmpty() ? ClassList().colourOf(shape) : 0,
                  .classIndex = classIndex,
                  .form = geometry.form(),
                  .isDashed = shape.isModelMade,
                  .isLabelled = !shape.name.isEmpty() || !shape.dispute.isNull(),
                  .hasCorners =
                      geometry.isArea() && geometry.parts().size() == 1 && geometry.parts().front().size() == 1};
    if (sketch.hasCorners) {
        constexpr std::array<std::array<int, 2>, Sketch::corners> directions{
            {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
        std::array<int, Sketch::corners> furthest{};
        furthest.fill(std::numeric_limits<int>::min());
        for (const Level0Point& point : geometry.parts().front().front()) {
            const auto x = static_cast<std::int8_t>(254 * (point.x - box.x) / box.width - 127);
            const auto y = static_cast<std::int8_t>(254 * (point.y - box.y) / box.height - 127);
            for (int i = 0; i < Sketch::corners; ++i) {
                if (const int along = x * directions[i][0] + y * directions[i][1]; along > furthest[i]) {
                    furthest[i] = along;
                    sketch.outline[i] = {x, y};
                }
            }
        }
    }
    return sketch;
}

} // namespace

void ShapePicture::tally(const Shape& shape, int change)
{
    if (!shape.exists()) {
        return;
    }
    const int index = *m_classIndices.tryInsert(shape.className, static_cast<int>(m_classNames.size())).iterator;
    if (index == m_classNames.size()) {
        m_classNames.append(shape.className);
        m_counts.append(0);
    }
    m_counts[index] += change;
    m_pointCount += shape.geometry.form() == Form::Points ? change * shape.geometry.vertexCount() : 0;
}

void ShapePicture::update(const ShapeSet& shapes)
{
    const QList<ShapePtr>& known = m_shapes.all();
    m_sketches.resize(shapes.all().size());
    for (qsizetype position = 0; position < shapes.all().size(); ++position) {
        const ShapePtr& shape = shapes.all()[position];
        if (position < known.size()) {
            if (shape == known[position]) {
                continue;
            }
            tally(*known[position], -1);
        }
        tally(*shape, 1);
        m_sketches[position] = shape->exists() ? sketchOf(*shape, m_classIndices.value(shape->className)) : Sketch();
    }
    m_shapes = shapes;
    m_labelled.clear();
    for (qsizetype position = 0; position < m_sketches.size(); ++position) {
        if (m_sketches.at(position).isLabelled) {
            m_labelled.append(position);
        }
    }
}

qsizetype ShapePicture::count() const
{
    return std::reduce(m_counts.begin(), m_counts.end());
}

} // namespace histolens
