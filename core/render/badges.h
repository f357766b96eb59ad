#pragma once

#include "core/render/camera.h"
#include "core/slide/slide_info.h"

#include <QColor>

class QPainter;

// What is drawn in the corners of a view. It looks the same in both themes, because it lies on the slide.
namespace histolens {

constexpr int hudMargin = 10;
constexpr int platePadding = 8;
constexpr QColor darkPlate(20, 24, 30, 200);

/// Leaves a white pen, for the text on it.
void paintPlate(QPainter& painter, const QRectF& area, const QColor& colour = darkPlate);

/// Plain text on a dark plate. `alignment` says which corner or edge of the plate lies at `anchor`.
QRectF paintLabel(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment alignment,
                  const QColor& plate = darkPlate);

/// At the bottom left; in pixels for a slide with no scale.
void paintScaleBar(QPainter& painter, QSize view, const SlideInfo& info, const Camera& camera);

} // namespace histolens
