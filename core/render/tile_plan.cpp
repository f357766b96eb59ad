#include "core/render/tile_plan.h"

#include "core/render/frame_renderer.h"

namespace histolens {

QRectF tileOnScreen(const Slide& slide, const TileAddress& address, const QTransform& slideToScreen)
{
    const Level& level = slide.pyramid()[address.level];
    const cv::Rect area = level.tileArea(address.tile);
    return slideToScreen.mapRect(
        QRectF(QPointF(area.x, area.y) * level.downsample, QSizeF(area.width, area.height) * level.downsample));
}

std::vector<TileAddress> missingTiles(const Slide& slide, const QTransform& slideToScreen, const QRect& area)
{
    const int index = sharpLevel(slide, slideToScreen);
    const Level& level = slide.pyramid()[index];
    const cv::Rect tiles = level.tilesOver(levelAreaUnder(level, slideToScreen, area));
    // A turned frame is drawn from upright boxes, which reach a little beyond it.
    constexpr int overhang = 140;
    const QRectF wanted = area + QMargins(overhang, overhang, overhang, overhang);
    std::vector<TileAddress> missing;
    for (int i = 0; i < tiles.area(); ++i) {
        const TileAddress address{.level = index, .tile = tiles.tl() + cv::Point(i % tiles.width, i / tiles.width)};
        if (tileOnScreen(slide, address, slideToScreen).intersects(wanted) &&
            slide.cachedDisplayTile(index, address.tile).empty()) {
            missing.push_back(address);
        }
    }
    std::ranges::sort(missing, {}, [&](const TileAddress& address) {
        return (tileOnScreen(slide, address, slideToScreen).center() - wanted.center()).manhattanLength();
    });
    return missing;
}

std::vector<TileAddress> likelyTiles(const Slide& slide, const QTransform& slideToScreen, const QRect& screen,
                                     QPointF motion)
{
    const int margin = std::min(screen.width(), screen.height()) / 4;
    const double distance = std::hypot(motion.x(), motion.y());
    const QPoint ahead = distance > 0 ? (-motion * margin / distance).toPoint() : QPoint();
    std::vector<TileAddress> tiles =
        missingTiles(slide, slideToScreen, screen.translated(ahead) + QMargins(margin, margin, margin, margin));
    const QPointF centre = screen.center();
    const QTransform halved =
        QTransform().translate(centre.x(), centre.y()).scale(0.5, 0.5).translate(-centre.x(), -centre.y());
    const std::vector<TileAddress> zoomedOut = missingTiles(slide, slideToScreen * halved, screen);
    tiles.insert(tiles.end(), zoomedOut.begin(), zoomedOut.end());
    // Guesses must never push what is on the screen out of the cache.
    constexpr int mostPixels = 16 << 20;
    tiles.resize(std::min<std::size_t>(tiles.size(), mostPixels / slide.pyramid().front().tileSize.area()));
    return tiles;
}

} // namespace histolens
