#include "ui/tools/path_tool.h"

#include "core/geometry/to_qt.h"
#include <QPainter>

namespace histolens {

void PathTool::begin(const Pointer& pointer)
{
    m_strokeStarts.push_back(m_points.size());
    m_points.push_back(pointer.place);
    m_next.reset();
}

void PathTool::extend(const Pointer& pointer)
{
    constexpr double leastStepPx = 2;
    const bool isDragging = m_points.size() > m_strokeStarts.back() + 1;
    if (pointer.screenDistanceTo(m_points.back()) >= (isDragging ? leastStepPx : 2 * leastDragPx)) {
        m_points.push_back(pointer.place);
    }
}

void PathTool::finish(const Pointer& pointer)
{
    const bool wasDrag = m_points.size() > m_strokeStarts.back() + 1;
    const bool closes =
        m_form == Form::Polygon && m_points.size() > 3 && pointer.screenDistanceTo(m_points.front()) < 2 * leastDragPx;
    if (closes && !wasDrag) {
        m_points.pop_back();
    }
    // A click that slipped a little must not end the shape.
    const Level0Rect box = boxAround(m_points);
    const bool isWhole =
        wasDrag && m_strokeStarts.size() == 1 && box.width + box.height > pointer.onSlide(6 * leastDragPx);
    if (closes || m_isOneStroke || isWhole) {
        complete();
    }
}

void PathTool::cancel()
{
    m_points.clear();
    m_strokeStarts.clear();
    m_next.reset();
}

bool PathTool::doubleClick(const Pointer& /*pointer*/)
{
    // A quick second vertex is no wish to end a shape that would be empty.
    if (m_points.size() < (m_form == Form::Polygon ? 3U : 2U)) {
        return !m_isOneStroke && m_points.empty();
    }
    complete();
    return true;
}

bool PathTool::hover(const std::optional<Pointer>& pointer)
{
    m_next = pointer ? std::optional(pointer->place) : std::nullopt;
    return isUnfinished();
}

Geometry PathTool::geometryOf(Level0Ring points) const
{
    if (m_form == Form::Polygon) {
        points.push_back(points.front());
    }
    return {m_form, {{points}}};
}

void PathTool::complete()
{
    if (m_points.size() >= (m_form == Form::Polygon ? 3U : 2U)) {
        add(geometryOf(m_points));
    }
    cancel();
}

void PathTool::stepBack()
{
    m_points.resize(m_strokeStarts.back());
    m_strokeStarts.pop_back();
}

void PathTool::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_points.empty()) {
        return;
    }
    Level0Ring points = m_points;
    points.push_back(m_next.value_or(points.back()));
    paintOutline(painter, geometryOf(points), slideToScreen, currentColour());
    for (const std::size_t start : m_strokeStarts) {
        paintHandle(painter, slideToScreen.map(toQt(m_points[start])));
    }
}

} // namespace histolens
