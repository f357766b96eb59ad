#include "ui/overlays/hud.h"

#include "core/image/stripes.h"

#include <QPainter>
#include <QPixmapCache>

namespace histolens {
namespace {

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
    const QRect plate(0, 0, width + 2 * platePadding, (hasUnreadable ? 4 : 3) * line + barHeight + 2 * platePadding);
    const double scale = like.device()->devicePixelRatioF();
    QPixmap legend(plate.size() * scale);
    legend.setDevicePixelRatio(scale);
    legend.fill(Qt::transparent);
    QPainter painter(&legend);
    painter.setFont(like.font());
    paintPlate(painter, plate);

    QRect row(plate.left() + platePadding, plate.top() + platePadding / 2, width, line);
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
