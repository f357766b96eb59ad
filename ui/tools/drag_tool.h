#pragma once

#include "ui/tools/shape_tool.h"

namespace histolens {

/// Draws a rectangle, an ellipse, a line or an arrow in one drag. Sides are level on the screen, and Shift makes them
/// equal.
class DragTool : public ShapeTool {
public:
    DragTool(SlideView& view, Form form) : ShapeTool(view), m_form(form) {}

    void begin(const Pointer& pointer) override { m_start = pointer.place; }
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override { m_geometry = {}; }

private:
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;

    Form m_form;
    Level0Point m_start;
    Geometry m_geometry;
};

/// Places a square of a set size, upright on the slide so that it exports with no margin.
class BoxTool : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

    void begin(const Pointer& pointer) override { hover(pointer); }
    void extend(const Pointer& pointer) override { hover(pointer); }
    void finish(const Pointer& pointer) override { add(boxAt(pointer.place)); }
    void cancel() override { m_place.reset(); }
    bool hover(const std::optional<Pointer>& pointer) override;

private:
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;
    Geometry boxAt(Level0Point centre) const;

    std::optional<Level0Point> m_place;
};

} // namespace histolens
