#include "core/annotation/picking.h"

namespace histolens {

namespace {

template <typename Test>
ShapeList shownIf(const ShownShapes& shown, Test isWanted)
{
    ShapeList found;
    std::ranges::copy_if(shown.shapes.all(), std::back_inserter(found),
                         [&](const ShapePtr& one) { return isWanted(one->geometry) && shown.shows(*one); });
    return found;
}

} // namespace

ShapeList ShownShapes::all() const
{
    return shownIf(*this, [](const Geometry&) { return true; });
}

ShapeList ShownShapes::at(Level0Point point, double reach) const
{
    const Level0Rect near = Level0Rect::around(point, reach);
    ShapeList found = shownIf(*this, [&](const Geometry& one) {
        return one.box().meets(near) && (one.contains(point) || one.outlineMeets(near));
    });
    std::ranges::stable_sort(found, {}, [](const ShapePtr& one) { return one->geometry.area(); });
    return found;
}

ShapeList ShownShapes::within(const Geometry& frame) const
{
    return shownIf(*this, [&](const Geometry& one) {
        const Level0Rect& box = one.box();
        if (!frame.contains(box.centre())) {
            return false;
        }
        return !frame.outlineMeets(box) || std::ranges::all_of(one.parts(), [&](const Part& part) {
            return std::ranges::all_of(part.front(), [&](Level0Point point) { return frame.contains(point); });
        });
    });
}

} // namespace histolens
