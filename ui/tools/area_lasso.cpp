#include "ui/tools/area_lasso.h"

#include "ui/overlays/scan_overlay.h"

#include <QPainterPath>

namespace histolens {

void AreaLasso::extend(Level0Point point, double zoom)
{
    constexpr double leastStepPx = 4;
    if (QLineF(toQt(m_edit.outline.back()), toQt(point)).length() * zoom >= leastStepPx) {
        m_edit.outline.push_back(point);
    }
}

void AreaLasso::finish()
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
