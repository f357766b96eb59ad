#pragma once

#include "ui/tools/shape_tool.h"

namespace histolens {

/// Draws a polygon or a polyline. A click adds a vertex and a drag a freehand stretch.
/// A shape that starts with a drag ends with it.
class PathTool : public ShapeTool {
public:
    PathTool(SlideView& view, Form form, bool isOneStroke) : ShapeTool(view), m_form(form), m_isOneStroke(isOneStroke)
    {
    }

    void begin(const Pointer& pointer) override;
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override;
    bool doubleClick(const Pointer& pointer) override;
    bool hover(const std::optional<Pointer>& pointer) override;
    bool isUnfinished() const override { return !m_points.empty(); }
    void complete() override;
    void stepBack() override;

private:
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;
    Geometry geometryOf(Level0Ring points) const;

    Form m_form;
    bool m_isOneStroke;
    Level0Ring m_points;
    std::vector<std::size_t> m_strokeStarts;
    std::optional<Level0Point> m_next;
};

} // namespace histolens
