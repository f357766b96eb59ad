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

QPixmap drawLegend(const QPainter& like, const Legend& content)
{
    constexpr int barHeight = 10;
    constexpr int mostKeys = 16;
    constexpr int mostWidth = 220;
    const QFontMetrics metrics = like.fontMetrics();
    const int line = metrics.height();
    const QStringList keys = content.hasBar ? QStringList() : content.labels.mid(0, mostKeys);
    int width = std::max(130, metrics.horizontalAdvance(content.title) + 1);
    std::ranges::for_each(keys,
                          [&](const QString& key) { width = std::max(width, 30 + metrics.horizontalAdvance(key)); });
    width = std::min(width, mostWidth);
    const int lines =
        1 + static_cast<int>(keys.size() +
                             std::ranges::count(
                                 std::array{content.hasBar, content.showsNotAnalysed, content.showsUnreadable}, true));
    const QRect plate(0, 0, width + 2 * platePadding,
                      lines * line + (content.hasBar ? barHeight + 2 * platePadding : platePadding + 2));
    const double scale = like.device()->devicePixelRatioF();
    QPixmap legend(plate.size() * scale);
    legend.setDevicePixelRatio(scale);
    legend.fill(Qt::transparent);
    QPainter painter(&legend);
    painter.setFont(like.font());
    paintPlate(painter, plate);

    QRect row(plate.left() + platePadding, plate.top() + platePadding / 2, width, line);
    painter.drawText(row, Qt::AlignVCenter, metrics.elidedText(content.title, Qt::ElideRight, width));
    if (content.hasBar) {
        const QRect bar(row.left(), row.bottom() + 4, width, barHeight);
        QLinearGradient colours(bar.left(), 0, bar.right(), 0);
        for (double stop = 0; const QColor& colour : content.colours) {
            colours.setColorAt(stop++ / static_cast<double>(content.colours.size() - 1), colour);
        }
        painter.fillRect(bar, colours);
        row.moveTop(bar.bottom() + 2);
        painter.drawText(row, Qt::AlignLeft, content.labels.front());
        painter.drawText(row, Qt::AlignRight, content.labels.back());
        row.translate(0, 2);
    }
    const auto addKey = [&](const QString& text, const auto& colourAt) {
        row.translate(0, line);
        paintKey(painter, row, metrics.elidedText(text, Qt::ElideRight, width - 28), colourAt);
    };
    for (const auto& [key, colour] : std::views::zip(keys, content.colours)) {
        addKey(key, [&](int, int) { return colour.rgb(); });
    }
    if (content.showsNotAnalysed) {
        addKey("Not analysed",
               [](int x, int y) { return isOnHatch(x, y, 1) ? hatchColour().rgb() : qRgb(240, 240, 240); });
    }
    if (content.showsUnreadable) {
        addKey("Unreadable", [](int x, int y) {
            const Colour colour = unreadableColour(x, y);
            return qRgb(colour[2], colour[1], colour[0]);
        });
    }
    painter.end();
    return legend;
}

} // namespace

Legend legendOf(const ScanOverlay& overlay, bool isRaw, bool hasUnreadable)
{
    Legend legend{.title = "Likeliest class", .showsNotAnalysed = true, .showsUnreadable = hasUnreadable};
    if (overlay.showsClassMap()) {
        legend.labels = overlay.model().classes;
        std::ranges::transform(std::views::iota(0, static_cast<int>(legend.labels.size())),
                               std::back_inserter(legend.colours), classColour);
        return legend;
    }
    // Scores below the threshold are clear, so the bar starts there. The colours are on a fixed scale.
    const OverlayStyle& style = overlay.style();
    constexpr int stops = 8;
    for (int stop = 0; stop <= stops; ++stop) {
        legend.colours.append(
            scoreColour(style.colours, std::lerp(style.threshold, 1.0, static_cast<double>(stop) / stops)));
    }
    legend.title =
        overlay.showsTumour() ? QString("Tumour score") + (isRaw ? ", raw" : "") : "Score of " + overlay.className();
    legend.labels = {QString::number(style.threshold, 'f', 2), "1"};
    legend.hasBar = true;
    return legend;
}

void paintLegends(QPainter& painter, QSize view, const std::vector<Legend>& legends)
{
    double bottom = view.height() - hudMargin;
    for (const Legend& content : legends) {
        // It is the same from frame to frame, and its text is slow to lay out.
        QString key = QString::asprintf("legend %d %g %d ", static_cast<int>(content.showsUnreadable),
                                        painter.device()->devicePixelRatioF(), painter.fontMetrics().height()) +
                      content.title + content.labels.join('\n');
        std::ranges::for_each(content.colours, [&](const QColor& colour) { key += colour.name(); });
        QPixmap legend;
        if (!QPixmapCache::find(key, &legend)) {
            legend = drawLegend(painter, content);
            QPixmapCache::insert(key, legend);
        }
        bottom -= legend.deviceIndependentSize().height();
        painter.drawPixmap(QPointF(view.width() - hudMargin - legend.deviceIndependentSize().width(), bottom), legend);
        bottom -= 4;
    }
}

} // namespace histolens
