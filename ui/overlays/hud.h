#pragma once

#include "ui/overlays/scan_overlay.h"

// What is drawn in the corners of a view. It looks the same in both themes, because it lies on the slide.
namespace histolens {

constexpr int hudMargin = 10;

/// Plain text on a dark plate. `alignment` says which corner or edge of the plate lies at `anchor`.
QRectF paintLabel(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment alignment,
                  const QColor& plate = {20, 24, 30, 200});

/// At the bottom left; in pixels for a slide with no scale.
void paintScaleBar(QPainter& painter, QSize view, const SlideInfo& info, const Camera& camera);

/// At the bottom right.
void paintLegend(QPainter& painter, QSize view, const ScanOverlay& overlay, bool isRaw, bool hasUnreadable);

} // namespace histolens
