#pragma once

#include "core/detect/findings.h"
#include "core/slide/slide.h"

namespace histolens {

/// The whole slide under its heatmap and points, as the viewer shows it.
QImage overviewImage(const Slide& slide, const Heatmap& map, const std::vector<Detection>& points, double threshold);

} // namespace histolens
