#pragma once

#include "core/render/overlay_painter.h"
#include "core/slide/slide.h"

namespace histolens {

/// The whole slide under its heatmap and points, or under its class map unless that is null, as the viewer shows it.
QImage overviewImage(const Slide& slide, const Heatmap& map, const std::vector<Detection>& points, double threshold,
                     const MaxPyramid& classMap = {});

} // namespace histolens
