#pragma once

#include "core/slide/slide.h"

#include <QTransform>

namespace histolens {

struct TileAddress {
    int level = 0;
    cv::Point tile;
    bool operator==(const TileAddress&) const = default;
};

/// Where a tile lies on the screen, or the upright box around that.
QRectF tileOnScreen(const Slide& slide, const TileAddress& address, const QTransform& slideToScreen);

/// The tiles that `area` of the screen needs to be sharp and that are not in the cache, from its centre outwards.
std::vector<TileAddress> missingTiles(const Slide& slide, const QTransform& slideToScreen, const QRect& area);

/// The missing tiles that may be needed next: around the screen, furthest against the slide's `motion` on it,
/// and then those of a view from twice as far.
std::vector<TileAddress> likelyTiles(const Slide& slide, const QTransform& slideToScreen, const QRect& screen,
                                     QPointF motion);

} // namespace histolens
