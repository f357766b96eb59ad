#include "core/annotation/strokes.h"

#include "core/geometry/figure.h"
#include "core/geometry/handles.h"

namespace histolens {

Geometry brushArea(const Level0Ring& path, double radius)
{
    constexpr double unseenShare = 0.02;
    const Geometry line(path.size() > 1 ? Form::Line : Form::Points, {{path}});
    return Figure(line).grown(radius).simplified(unseenShare * radius).toGeometry();
}

Edit paintStrokeOnto(const ShapeList& near, const QString& className, const Geometry& stroke)
{
    if (stroke.isEmpty()) {
        return {};
    }
    const auto target = std::ranges::find_if(near, [&](const ShapePtr& one) {
        const bool fits = stroke.isArea() ? one->geometry.isArea() : one->geometry.form() == stroke.form();
        return fits && !one->isLocked && one->className == className;
    });
    return {target == near.end() ? reshaped({.className = className}, stroke) : extended(**target, stroke)};
}

Edit eraseStroke(const ShownShapes& shown, const ShapeList& selected, const Geometry& stroke)
{
    if (stroke.isEmpty()) {
        return {};
    }
    const Edit edit = eraseFrom(selected, stroke);
    return edit.empty() ? eraseFrom(shown.all(), stroke) : edit;
}

Edit removePoint(const ShownShapes& shown, Level0Point place, double reach)
{
    for (const ShapePtr& shape : shown.at(place, reach)) {
        const Geometry& points = shape->geometry;
        if (const auto handle = points.form() == Form::Points && !shape->isLocked ? nearestHandle(points, place, reach)
                                                                                  : std::nullopt) {
            return {points.vertexCount() == 1 ? deleted(*shape) : reshaped(*shape, withoutVertex(points, *handle))};
        }
    }
    return {};
}

} // namespace histolens
