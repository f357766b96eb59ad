#include "core/review/review_painter.h"

#include "core/render/shape_painter.h"

#include <QPainter>

namespace histolens {

QColor colourOf(Verdict verdict)
{
    return {std::array<QRgb, 4>{0x0072b2, 0xd4121f, 0x6b7280, 0xe69f00}.at(std::to_underlying(verdict))};
}

Level0Rect frameAround(const ReviewItem& item, std::optional<Mpp> mpp, double aspectRatio)
{
    constexpr double leastHeightUm = 350; // about a 20× objective's on a screen
    constexpr double margin = 1.3;
    const Level0Rect& box = item.outline.box();
    const double height = std::max(
        {margin * box.height, margin * box.width / aspectRatio, leastHeightUm / mpp.value_or(Mpp::square(1)).mean()});
    return {.x = box.centre().x - height * aspectRatio / 2,
            .y = box.centre().y - height / 2,
            .width = height * aspectRatio,
            .height = height};
}

void paintReviewOutline(QPainter& painter, const ReviewItem& item, const QTransform& slideToScreen, bool isBold)
{
    const QRectF box = slideToScreen.mapRect(toQt(item.outline.box()));
    if (!box.intersects(painter.window())) {
        return;
    }
    constexpr double leastRadius = 5;
    if (std::max(box.width(), box.height()) < leastRadius) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colourOf(item.verdict), 2));
        painter.drawEllipse(box.center(), leastRadius, leastRadius);
        painter.restore();
        return;
    }
    paintOutline(painter, item.outline, slideToScreen, Qt::white, isBold ? 2 : 1.5);
    paintOutline(painter, item.outline, slideToScreen, colourOf(item.verdict), isBold ? 1 : 0.5);
}

} // namespace histolens
