#include "core/render/overview_image.h"

#include "core/render/overlay_painter.h"

#include <QPainter>

namespace histolens {

QImage overviewImage(const Slide& slide, const Heatmap& map, const std::vector<Detection>& points, double threshold,
                     const MaxPyramid& classMap)
{
    constexpr int longestSide = 1400;
    QImage image = slide.thumbnail(longestSide);
    const Level0Rect& bounds = slide.info().bounds;
    const QTransform toImage = QTransform::fromTranslate(-bounds.x, -bounds.y) *
                               QTransform::fromScale(image.width() / bounds.width, image.height() / bounds.height);
    HeatPicture heat;
    heat.update(map);
    const MaxPyramid noMask;
    Pixels pixels = viewAsPixels(image);
    OverlayPainter overlay(heat, noMask, {.threshold = threshold}, toImage, 1);
    if (!classMap.isNull()) {
        overlay.showClasses(classMap);
    }
    overlay.paint(pixels, image.rect());
    QPainter painter(&image);
    paintPoints(painter, points, toImage, toImage.m11() * map.grid().step.width / map.grid().cellUm, 1);
    painter.end();
    return image;
}

} // namespace histolens
