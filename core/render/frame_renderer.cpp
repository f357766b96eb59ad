#include "core/render/frame_renderer.h"

#include "core/render/camera.h"
#include "core/render/upright_tiles.h"

#include <QPainter>
#include <QPainterPath>
#include <QThreadPool>
#include <atomic>
#include <latch>
#include <numeric>

// A frame is drawn in small chunks, each of which stays in the processor's cache while the overlays go on top.
namespace histolens {
namespace {

/// Qt would split a taller fill over threads of its own.
constexpr int bandHeight = 64;

QTransform levelToScreen(const Level& level, const QTransform& slideToScreen)
{
    return QTransform::fromScale(level.downsample, level.downsample) * slideToScreen;
}

/// One image, so that filtering leaves no seam between the tiles. Empty if one of them is not in the cache.
Pixels joinTiles(const Slide& slide, int index, cv::Rect area)
{
    const Level& level = slide.pyramid()[index];
    const cv::Rect tiles = level.tilesOver(area);
    Pixels joined;
    if ((area & cv::Rect({}, level.size)) != area) {
        joined = Pixels(area.size(), slide.info().background);
    }
    for (int i = 0; i < tiles.area(); ++i) {
        const cv::Point tile = tiles.tl() + cv::Point(i % tiles.width, i / tiles.width);
        const Pixels pixels = slide.cachedDisplayTile(index, tile);
        if (pixels.empty()) {
            return {};
        }
        const cv::Rect place = level.tileArea(tile);
        const cv::Rect shared = place & area;
        if (shared == area) {
            return pixels(shared - place.tl());
        }
        joined.create(area.size());
        pixels(shared - place.tl()).copyTo(joined(shared - area.tl()));
    }
    return joined;
}

bool drawLevel(Pixels& frame, QPainter& painter, const QRect& chunk, const Scene& scene, int index)
{
    const Level& level = scene.slide.pyramid()[index];
    const cv::Rect area = levelAreaUnder(level, scene.slideToScreen, chunk);
    if (!scene.slideToScreen.isRotating() && !area.empty()) {
        return drawUprightTiles(frame, chunk, scene.slide, index, area, levelToScreen(level, scene.slideToScreen));
    }
    const Pixels pixels = joinTiles(scene.slide, index, area);
    if (!pixels.empty()) {
        painter.setTransform(QTransform::fromTranslate(area.x, area.y) * levelToScreen(level, scene.slideToScreen));
        painter.drawImage(QPointF(), viewAsImage(pixels));
    }
    return area.empty() || !pixels.empty();
}

/// Returns whether the sharp level was ready.
bool drawSlide(Pixels& frame, QPainter& painter, const QRect& chunk, const Scene& scene)
{
    const Level0Rect& bounds = scene.slide.info().bounds;
    const std::vector<Level>& pyramid = scene.slide.pyramid();
    const int sharp = sharpLevel(scene.slide, scene.slideToScreen);
    if (drawLevel(frame, painter, chunk, scene, sharp)) {
        return true;
    }
    // While zooming out, the finer level is the one that was just on the screen.
    if (sharp > 0 && drawLevel(frame, painter, chunk, scene, sharp - 1)) {
        return false;
    }
    const double thumbnailDownsample = bounds.width / scene.thumbnail.width();
    for (int index = sharp + 1; index < std::ssize(pyramid) && pyramid[index].downsample < thumbnailDownsample;
         ++index) {
        if (drawLevel(frame, painter, chunk, scene, index)) {
            return false;
        }
    }
    painter.setTransform(scene.slideToScreen);
    painter.drawImage(toQt(bounds), scene.thumbnail);
    return false;
}

QRegion renderBand(Pixels frame, const QRect& band, const Scene& scene)
{
    QRegion blurred;
    QImage canvas = viewAsImage(frame);
    QPainter painter(&canvas);
    painter.setCompositionMode(QPainter::CompositionMode_Source);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const QRectF bounds = toQt(scene.slide.info().bounds);
    const QTransform screenToSlide = scene.slideToScreen.inverted();
    // A turned chunk needs the whole upright box around it, which is least wasteful when it is nearly square.
    const int chunkWidth = scene.slideToScreen.isRotating() ? 128 : 512;
    for (int x = band.left(); x <= band.right(); x += chunkWidth) {
        const QRect chunk = QRect(x, band.top(), chunkWidth, band.height()) & band;
        const QRectF onSlide = screenToSlide.mapRect(QRectF(chunk));
        painter.setClipRect(chunk);
        if (!bounds.intersects(onSlide)) {
            painter.fillRect(chunk, scene.surround);
            continue;
        }
        if (!drawSlide(frame, painter, chunk, scene)) {
            blurred += chunk;
        }
        painter.resetTransform();
        scene.adjuster.apply(frame(cv::Rect(chunk.x(), chunk.y(), chunk.width(), chunk.height())));
        scene.overlays.paint(frame, chunk);
        if (!bounds.contains(onSlide)) {
            QPainterPath outside;
            outside.addRect(onSlide.adjusted(-1, -1, 1, 1));
            outside.addRect(bounds & onSlide.adjusted(-1, -1, 1, 1));
            painter.fillPath(scene.slideToScreen.map(outside), scene.surround);
        }
    }
    return blurred;
}

/// Shared with the helpers, one of which may wake only after the frame is done and then finds nothing to do.
struct Bands {
    std::vector<QRect> rects;
    std::vector<QRegion> blurred{rects.size()};
    std::atomic<std::size_t> next = 0;
    std::latch done{std::ssize(rects)};
};

} // namespace

int sharpLevel(const Slide& slide, const QTransform& slideToScreen)
{
    constexpr double tolerance = 1.02;
    const double wanted = tolerance / std::hypot(slideToScreen.m11(), slideToScreen.m12());
    const auto fineEnough = [&](const Level& level) { return level.downsample <= wanted; };
    return std::max(0, static_cast<int>(std::ranges::count_if(slide.pyramid(), fineEnough)) - 1);
}

cv::Rect levelAreaUnder(const Level& level, const QTransform& slideToScreen, const QRect& area)
{
    constexpr int filterReach = 2;
    const QRectF exact = levelToScreen(level, slideToScreen).inverted().mapRect(QRectF(area));
    // Cut to the level, or a view from far away would ask for a vast margin of nothing.
    const QRect whole = (exact & QRectF(0, 0, level.size.width, level.size.height)).toAlignedRect();
    const QRect reach = whole + QMargins(filterReach, filterReach, filterReach, filterReach);
    return whole.isEmpty() ? cv::Rect() : cv::Rect(reach.x(), reach.y(), reach.width(), reach.height());
}

QRegion renderFrame(QImage& frame, const QRegion& region, const Scene& scene)
{
    std::vector<QRect> rects;
    for (const QRect& rect : region& frame.rect()) {
        for (int y = rect.top(); y <= rect.bottom(); y += bandHeight) {
            rects.push_back(QRect(rect.left(), y, rect.width(), bandHeight) & rect);
        }
    }
    const auto bands = std::make_shared<Bands>(std::move(rects));
    const ShapePainter shapes(scene.shapes, scene.slideToScreen, region.boundingRect() & frame.rect());
    const auto work = [bands, pixels = viewAsPixels(frame), &scene, &shapes] {
        for (std::size_t index = bands->next++; index < bands->rects.size(); index = bands->next++) {
            bands->blurred[index] = renderBand(pixels, bands->rects[index], scene);
            shapes.paint(pixels, bands->rects[index]);
            bands->done.count_down();
        }
    };
    static QThreadPool helpers;
    constexpr int mostThreads = 8; // beyond that, memory is the limit
    const int threads = std::min({helpers.maxThreadCount(), mostThreads, static_cast<int>(bands->rects.size())});
    for (int helper = 1; helper < threads; ++helper) {
        helpers.tryStart(work);
    }
    work();
    bands->done.wait();
    return std::accumulate(bands->blurred.begin(), bands->blurred.end(), QRegion());
}

} // namespace histolens
