#include "ui/tools/ruler.h"

#include "core/base/text.h"
#include "ui/overlays/hud.h"

#include <QPainterPath>

namespace histolens {

QString Ruler::reading() const
{
    const auto& mpp = m_document.info().mpp;
    return mpp ? lengthText(mpp->distanceUm(m_from, m_to))
               : QString::number(QLineF(toQt(m_from), toQt(m_to)).length(), 'f', 0) + " px";
}

void Ruler::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_from == m_to) {
        return;
    }
    const QLineF line = slideToScreen.map(QLineF(toQt(m_from), toQt(m_to)));
    const QLineF across = line.normalVector().unitVector();
    const QPointF tick = 6 * (across.p2() - across.p1());
    QPainterPath path(line.p1());
    path.lineTo(line.p2());
    for (const QPointF& end : {line.p1(), line.p2()}) {
        path.moveTo(end - tick);
        path.lineTo(end + tick);
    }
    strokeWithHalo(painter, path, QPen(QColor(20, 24, 30), 1.5));
    paintLabel(painter, reading(), line.center() - QPointF(0, 8), Qt::AlignHCenter | Qt::AlignBottom);
}

} // namespace histolens
