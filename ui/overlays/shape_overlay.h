#pragma once

#include "core/render/shape_painter.h"
#include "ui/overlays/view_settings.h"
#include "ui/session/slide_document.h"

class QPainter;

namespace histolens {

ShapeLayer shapeLayerOf(const SlideDocument& document, const ViewSettings& settings, double deviceScale);

/// Labels the shapes that have a name or are in dispute, unless the view holds too many to read.
void paintShapeNames(QPainter& painter, const SlideDocument& document, const ViewSettings& settings,
                     const QTransform& slideToScreen);

} // namespace histolens
