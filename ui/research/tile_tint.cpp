#include "ui/research/tile_tint.h"

namespace histolens {

Tint tileTint(const FeatureSet& set, int source, const std::function<QRgb(int row)>& colourOf, Legend legend)
{
    std::vector<std::pair<Level0Rect, QRgb>> tiles;
    Level0Rect all;
    for (int row = 0; const FeatureSet::Item& item : set.items) {
        if (const QRgb colour = item.source == source && item.box.width > 0 ? colourOf(row) : 0; colour != 0) {
            all = tiles.empty() ? item.box : all.joinedWith(item.box);
            tiles.emplace_back(item.box, colour);
        }
        ++row;
    }
    Tint tint{.legend = std::move(legend)};
    if (tiles.empty()) {
        return tint;
    }
    // Tiles on a grid become the pixels of one picture, which is far quicker to draw.
    constexpr double mostPixels = 4e6;
    const double side = tiles.front().first.width;
    const QSize size = QSizeF(std::min(all.width / side, mostPixels), std::min(all.height / side, mostPixels)).toSize();
    const auto cellOf = [&](const Level0Rect& box) {
        return QPointF((box.x - all.x) / all.width * size.width(), (box.y - all.y) / all.height * size.height());
    };
    const auto isOnGrid = [&](const Level0Rect& box) {
        return box.width == side && box.height == side &&
               (cellOf(box) - cellOf(box).toPoint()).manhattanLength() < 0.05;
    };
    if (1.0 * size.width() * size.height() <= mostPixels && std::ranges::all_of(std::views::keys(tiles), isOnGrid)) {
        QImage& image = tint.pieces.emplace_back(all, QImage(size, QImage::Format_ARGB32_Premultiplied)).image;
        image.fill(Qt::transparent);
        for (const auto& [box, colour] : tiles) {
            image.setPixel(cellOf(box).toPoint(), colour);
        }
        return tint;
    }
    for (const auto& [box, colour] : tiles) {
        tint.pieces.emplace_back(box, QImage(1, 1, QImage::Format_ARGB32_Premultiplied)).image.fill(colour);
    }
    return tint;
}

} // namespace histolens
