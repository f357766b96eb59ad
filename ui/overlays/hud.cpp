#include "ui/overlays/hud.h"

#include "core/base/text.h"
#include "core/image/stripes.h"
#include "core/render/magnification.h"

#include <QPainter>
#include <QPixmapCache>

namespace histolens {
namespace {

constexpr int padding = 8;
constexpr QColor darkPlate(20, 24, 30, 200);

void paintPlate(QPainter& painter, const QRectF& area, const QColor& colour = darkPlate)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(area, 4, 4);
    painter.restore();
    painter.setPen(Qt::white);
}

template <typename ColourAt>
void paintKey(QPainter& painter, const QRect& row, const QString& text, ColourAt colourAt)
{
    QImage swatch(22, row.height() - 5, QImage::Format_RGB32);
    for (int y = 0; y < swatch.height(); ++y) {
        for (int x = 0; x < swatch.width(); ++x) {
            swatch.setPixel(x, y, colourAt(x, y));
        }
    }
    painter.drawImage(row.topLeft() + QPoint(0, 3), swatch);
    painter.drawText(row.adjusted(swatch.width() + 6, 0, 0, 0), Qt::AlignVCenter, text);
}

QPixmap drawLegend(const QPainter& like, const OverlayStyle& style, bool isRaw, bool hasUnreadable)
{
    const int line = like.fontMetrics().height();
    const QString title = isRaw ? "Tumour score, raw" : "Tumour score";
    const int width = std::max(130, like.fontMetrics().horizontalAdvance(title));
    constexpr int barHeight = 10;
    const QRect plate(0, 0, width + 2 * padding, (hasUnreadable ? 4 : 3) * line + barHeight + 2 * padding);
    const double scale = like.device()->devicePixelRatioF();
    QPixmap legend(plate.size() * scale);
    legend.setDevicePixelRatio(scale);
    legend.fill(Qt::transparent);
    QPainter painter(&legend);
    painter.setFont(like.font());
    paintPlate(painter, plate);

    QRect row(plate.left() + padding, plate.top() + padding / 2, width, line);
    painter.drawText(row, Qt::AlignVCenter, title);
    // Scores below the threshold are clear, so the bar starts there. The colours are on a fixed scale.
    const QRect bar(row.left(), row.bottom() + 4, width, barHeight);
    QLinearGradient colours(bar.left(), 0, bar.right(), 0);
    constexpr int stops = 8;
    for (int stop = 0; stop <= stops; ++stop) {
        const double share = static_cast<double>(stop) / stops;
        colours.setColorAt(share, scoreColour(style.colours, std::lerp(style.threshold, 1.0, share)));
    }
    painter.fillRect(bar, colours);
    row.moveTop(bar.bottom() + 2);
    painter.drawText(row, Qt::AlignLeft, QString::number(style.threshold, 'f', 2));
    painter.drawText(row, Qt::AlignRight, "1");
    row.translate(0, line + 2);
    paintKey(painter, row, "Not analysed",
             [](int x, int y) { return isOnHatch(x, y, 1) ? hatchColour().rgb() : qRgb(240, 240, 240); });
    if (hasUnreadable) {
        paintKey(painter, row.translated(0, line), "Unreadable", [](int x, int y) {
            const Colour colour = unreadableColour(x, y);
            return qRgb(colour[2], colour[1], colour[0]);
        });
    }
    painter.end();
    return legend;
}

} // namespace

QRectF paintLabel(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment alignment, const QColor& plate)
{
    QRectF area(anchor, painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(2 * padding, padding));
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
    QRectF plate(hudMargin, 0, std::max<double>(width, painter.fontMetrics().horizontalAdvance(text)) + 2 * padding,
                 line + 2 * padding);
    plate.moveBottom(view.height() - hudMargin);
    paintPlate(painter, plate);
    painter.drawText(plate.adjusted(0, 3, 0, 0), Qt::AlignHCenter, text);
    painter.fillRect(QRectF(plate.center().x() - width / 2, plate.bottom() - padding - 2, width, 3), Qt::white);
}

void paintLegend(QPainter& painter, QSize view, const ScanOverlay& overlay, bool isRaw, bool hasUnreadable)
{
    // It is the same from frame to frame, and its text is slow to lay out.
    const OverlayStyle& style = overlay.style();
    const QString key = QString::asprintf("legend %g %d %d %d %g %d", style.threshold, static_cast<int>(style.colours),
                                          static_cast<int>(isRaw), static_cast<int>(hasUnreadable),
                                          painter.device()->devicePixelRatioF(), painter.fontMetrics().height());
    QPixmap legend;
    if (!QPixmapCache::find(key, &legend)) {
        legend = drawLegend(painter, style, isRaw, hasUnreadable);
        QPixmapCache::insert(key, legend);
    }
    const QSizeF corner = view - legend.deviceIndependentSize() - QSizeF(hudMargin, hudMargin);
    painter.drawPixmap(QPointF(corner.width(), corner.height()), legend);
}

} // namespace histolens
