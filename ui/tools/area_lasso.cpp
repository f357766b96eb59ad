#include "ui/tools/area_lasso.h"

#include "ui/overlays/scan_overlay.h"

#include <QPainterPath>

namespace histolens {

void AreaLasso::extend(const Pointer& pointer)
{
    if (pointer.screenDistanceTo(m_edit.outline.back()) >= leastDragPx) {
        m_edit.outline.push_back(pointer.place);
    }
}

void AreaLasso::finish(const Pointer& /*pointer*/)
{
    if (m_edit.outline.size() >= 3) {
        m_document.addEdit(m_edit);
    }
    cancel();
}

void AreaLasso::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    QPainterPath path;
    path.addPolygon(slideToScreen.map(toQt(m_edit.outline)));
    path.closeSubpath();
    strokeWithHalo(painter, path, editPen(m_edit.include));
}

} // namespace histolens
