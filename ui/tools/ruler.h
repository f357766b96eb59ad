#pragma once

#include "ui/session/slide_document.h"
#include "ui/tools/tool.h"

namespace histolens {

/// Measures one straight line, which stays on the slide until the next.
class Ruler : public Tool {
public:
    explicit Ruler(const SlideDocument& document) : m_document(document) {}

    void begin(const Pointer& pointer) override { m_from = m_to = pointer.place; }
    void extend(const Pointer& pointer) override { m_to = pointer.place; }
    void finish(const Pointer& /*pointer*/) override {}
    void cancel() override { m_to = m_from; }
    void paint(QPainter& painter, const QTransform& slideToScreen) const override;

    QString reading() const;

private:
    const SlideDocument& m_document;
    Level0Point m_from;
    Level0Point m_to;
};

} // namespace histolens
