#pragma once

#include "ui/tools/tool.h"

namespace histolens {

/// Corrects the candidate under review with one stroke, or adds a lesion.
class LesionTool : public Tool {
public:
    LesionTool(SlideView& view, ToolKind kind) : m_view(view), m_kind(kind) {}

    void begin(const Pointer& pointer) override { m_path = {pointer.place}; }
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override { m_path.clear(); }
    void paint(QPainter& painter, const QTransform& slideToScreen) const override;

private:
    bool isLasso() const { return m_kind < ToolKind::SplitLesion; }
    double lengthMm() const;

    SlideView& m_view;
    ToolKind m_kind;
    Level0Ring m_path;
};

} // namespace histolens
