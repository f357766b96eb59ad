#include "ui/tools/drag_tool.h"

#include "core/geometry/to_qt.h"
#include "ui/viewer/slide_view.h"

namespace histolens {

void DragTool::extend(const Pointer& pointer)
{
    if (m_form == Form::Line || m_form == Form::Arrow) {
        m_geometry = {m_form, {{{m_start, pointer.place}}}};
        return;
    }
    const double angle = pointer.camera.levelAngle();
    QPointF sides = QTransform().rotate(-angle).map(toQt(pointer.place) - toQt(m_start));
    if (pointer.modifiers.testFlag(Qt::ShiftModifier)) {
        const double side = std::max(std::abs(sides.x()), std::abs(sides.y()));
        sides = {std::copysign(side, sides.x()), std::copysign(side, sides.y())};
    }
    m_geometry = boxGeometry(m_form, m_start, toLevel0(toQt(m_start) + QTransform().rotate(angle).map(sides)), angle);
}

void DragTool::finish(const Pointer& pointer)
{
    extend(pointer);
    if (pointer.screenDistanceTo(m_start) >= leastDragPx) {
        add(m_geometry);
    }
    cancel();
}

void DragTool::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    paintOutline(painter, m_geometry, slideToScreen, currentColour());
}

bool BoxTool::hover(const std::optional<Pointer>& pointer)
{
    m_place = pointer ? std::optional(pointer->place) : std::nullopt;
    return true;
}

Geometry BoxTool::boxAt(Level0Point centre) const
{
    const Mpp mpp = view().document()->info().mpp.value_or(Mpp::square(1));
    const double side = view().settings().options().boxSide;
    const Level0Point corner{.x = std::round(centre.x - side / mpp.x / 2),
                             .y = std::round(centre.y - side / mpp.y / 2)};
    return boxGeometry(Form::Rectangle, corner, {.x = corner.x + side / mpp.x, .y = corner.y + side / mpp.y});
}

void BoxTool::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_place) {
        paintOutline(painter, boxAt(*m_place), slideToScreen, currentColour());
    }
}

} // namespace histolens
