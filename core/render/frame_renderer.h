#pragma once

#include "core/render/display_adjustment.h"
#include "core/render/overlay_painter.h"
#include "core/slide/slide.h"

#include "core/render/shape_painter.h"
#include <QRegion>

namespace histolens {

/// What a frame shows. Screen lengths here are device pixels.
struct Scene {
    const Slide& slide;
    const QImage& thumbnail; ///< of the slide's bounds; it stands in where no tile is ready
    QTransform slideToScreen;
    const DisplayAdjuster& adjuster;
    OverlayPainter overlays;
    QColor surround;
    ShapeLayer shapes;
};

/// A frame is drawn in chunks, so a tile can hold back the screen this far around itself.
constexpr int chunkReach = 520;

/// The coarsest level of the pyramid that has a pixel for each of the screen's.
int sharpLevel(const Slide& slide, const QTransform& slideToScreen);

/// The pixels of a level that are needed to draw `area` of the screen.
cv::Rect levelAreaUnder(const Level& level, const QTransform& slideToScreen, const QRect& area);

/// Draws `region` of an RGB32 frame on all cores, from the tiles that are in the cache. It never waits for one,
/// and returns the parts where another level stands in.
QRegion renderFrame(QImage& frame, const QRegion& region, const Scene& scene);

} // namespace histolens
