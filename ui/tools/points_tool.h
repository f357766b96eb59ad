#pragma once

#include "ui/tools/shape_tool.h"

namespace histolens {

/// Adds a point to the selected points of the current class, or starts a new set. With Alt it removes one.
class PointsTool : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

    void begin(const Pointer& /*pointer*/) override {}
    void extend(const Pointer& /*pointer*/) override {}
    void finish(const Pointer& pointer) override;
    void cancel() override {}

private:
    void paintStroke(QPainter& /*painter*/, const QTransform& /*slideToScreen*/) const override {}
};

} // namespace histolens
