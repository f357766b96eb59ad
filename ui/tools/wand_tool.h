#pragma once

#include "ui/tools/shape_tool.h"
#include <QFuture>

namespace histolens {

/// A brush that stops at the edges of what it is on. Alt erases.
class WandTool : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

    void begin(const Pointer& pointer) override;
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override { m_regions.clear(); }

private:
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;
    void seed(const Pointer& pointer);

    Pointer m_start;
    Level0Point m_lastSeed;
    std::vector<QFuture<Geometry>> m_regions;
};

} // namespace histolens
