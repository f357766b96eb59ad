#pragma once

#include "ui/session/slide_document.h"
#include "ui/tools/tool.h"

namespace histolens {

/// Draws around a region to add it to the scan's area, or to take it out.
class AreaLasso : public Tool {
public:
    AreaLasso(SlideDocument& document, bool include) : m_document(document), m_edit{.include = include} {}

    void begin(const Pointer& pointer) override { m_edit.outline = {pointer.place}; }
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override { m_edit.outline.clear(); }
    void paint(QPainter& painter, const QTransform& slideToScreen) const override;

private:
    SlideDocument& m_document;
    AreaEdit m_edit;
};

} // namespace histolens
