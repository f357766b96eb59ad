#pragma once

#include "ui/tools/tool.h"
#include "ui/viewer/slide_view.h"

namespace histolens {

/// A drag pans the slide, and a click goes to the research panels.
class InspectTool : public Tool {
public:
    explicit InspectTool(SlideView& view) : m_view(view) {}

    bool takes(const Pointer& /*pointer*/) const override { return false; }
    void click(const Pointer& pointer) override { Q_EMIT m_view.inspected(pointer.place); }
    void begin(const Pointer& /*pointer*/) override {}
    void extend(const Pointer& /*pointer*/) override {}
    void finish(const Pointer& /*pointer*/) override {}
    void cancel() override {}
    void paint(QPainter& /*painter*/, const QTransform& /*slideToScreen*/) const override {}

private:
    SlideView& m_view;
};

} // namespace histolens
