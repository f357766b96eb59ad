#pragma once

#include "ui/tools/shape_tool.h"

namespace histolens {

/// Paints or erases with a disc that keeps its size on the screen. Alt erases.
class Brush : public ShapeTool {
public:
    Brush(SlideView& view, bool isEraser) : ShapeTool(view), m_isEraser(isEraser) {}

    void begin(const Pointer& pointer) override;
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override;
    bool hover(const std::optional<Pointer>& pointer) override;

private:
    struct Stroke;
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;

    bool m_isEraser;
    std::shared_ptr<Stroke> m_stroke;
    std::optional<Level0Point> m_place;
};

} // namespace histolens
