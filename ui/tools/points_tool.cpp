#include "ui/tools/points_tool.h"
#include "core/annotation/strokes.h"

namespace histolens {

void PointsTool::finish(const Pointer& pointer)
{
    if (pointer.modifiers.testFlag(Qt::AltModifier)) {
        submit(
            "Remove Point",
            [pointer](const ShownShapes& shown, const ShapeList&) {
                return removePoint(shown, pointer.place, pointer.onSlide(2 * leastDragPx));
            },
            [](QPainter&, const QTransform&) {});
        return;
    }
    const Geometry point(Form::Points, {{{pointer.place}}});
    submit(
        "Add Point",
        [point, className = classToDraw()](const ShownShapes&, const ShapeList& selected) {
            return paintStrokeOnto(selected, className, point);
        },
        [point, colour = currentColour()](QPainter& painter, const QTransform& toScreen) {
            paintOutline(painter, point, toScreen, colour);
        });
}

} // namespace histolens
