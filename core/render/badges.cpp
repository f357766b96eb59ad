#include "core/render/badges.h"

#include "core/base/text.h"
#include "core/render/magnification.h"

#include <QPainter>

namespace histolens {

void paintPlate(QPainter& painter, const QRectF& area, const QColor& colour)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(area, 4, 4);
    painter.restore();
    painter.setPen(Qt::white);
}

QRectF paintLabel(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment alignment, const QColor& plate)
{
    QRectF area(anchor, painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(2 * platePadding, platePadding));
    area.translate(alignment.testFlag(Qt::AlignHCenter) ? -area.width() / 2 : 0,
                   alignment.testFlag(Qt::AlignBottom) ? -area.height() : 0);
    paintPlate(painter, area, plate);
    painter.drawText(area, Qt::AlignCenter | Qt::TextSingleLine, text);
    return area;
}

void paintScaleBar(QPainter& painter, QSize view, const SlideInfo& info, const Camera& camera)
{
    constexpr double longest = 150;
    const double unitsPerPixel =
        info.mpp ? info.mpp->distanceUm(camera.slidePointAt({0, 0}, view), camera.slidePointAt({1, 0}, view))
                 : 1 / camera.zoom;
    const double length = roundLength(longest * unitsPerPixel);
    const QString text = info.mpp ? lengthText(length) : QString::number(length, 'f', 0) + " px";
    const double width = length / unitsPerPixel;
    const int line = painter.fontMetrics().height();
    QRectF plate(hudMargin, 0,
                 std::max<double>(width, painter.fontMetrics().horizontalAdvance(text)) + 2 * platePadding,
                 line + 2 * platePadding);
    plate.moveBottom(view.height() - hudMargin);
    paintPlate(painter, plate);
    painter.drawText(plate.adjusted(0, 3, 0, 0), Qt::AlignHCenter, text);
    painter.fillRect(QRectF(plate.center().x() - width / 2, plate.bottom() - platePadding - 2, width, 3), Qt::white);
}

} // namespace histolens
