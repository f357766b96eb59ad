#include "ui/overlays/tint.h"

#include "core/geometry/to_qt.h"
#include "ui/overlays/scan_overlay.h"
#include <QPainter>

namespace histolens {

void paintTints(QPainter& painter, const Tints& tints, const QTransform& slideToScreen, double opacity)
{
    if (tints.isEmpty() || opacity <= 0) {
        return;
    }
    const QRectF seen = slideToScreen.inverted().mapRect(QRectF(painter.window()));
    painter.save();
    painter.setOpacity(opacity);
    for (const Tint& tint : tints) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform, tint.isSmooth);
        for (const auto& [box, image] : tint.pieces) {
            if (toQt(box).intersects(seen)) {
                // Qt's fixed-point stretching would drift over pixels this large, so only those in sight are drawn.
                const QTransform toSlide(box.width / image.width(), 0, 0, box.height / image.height(), box.x, box.y);
                const QRect part =
                    toSlide.inverted().mapRect(seen).toAlignedRect().adjusted(-1, -1, 1, 1) & image.rect();
                painter.setTransform(toSlide * slideToScreen);
                painter.drawImage(part.topLeft(), image, part);
            }
        }
    }
    painter.restore();
    for (const Level0Rect& mark : tints | std::views::transform(&Tint::marks) | std::views::join) {
        QPainterPath outline;
        outline.addRect(toQt(mark));
        strokeWithHalo(painter, slideToScreen.map(outline), QPen(QColor(0, 90, 200), 2));
    }
}

} // namespace histolens
