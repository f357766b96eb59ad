#pragma once

#include "core/slide/slide_info.h"

// A zoom is screen pixels for each level-0 pixel.
namespace histolens {

constexpr std::array presetMagnifications{1, 2, 5, 10, 20, 40};

/// The objective that level 0 stands for, if that is known or follows from the scale.
std::optional<double> fullMagnification(const SlideInfo& info);

/// Such as "20×", or "50%" for a slide whose magnification is unknown.
QString zoomText(const SlideInfo& info, double zoom);

/// Reads "20", "20x", "0,5 µm/px" or "50%". Empty if the text makes no sense for this slide.
std::optional<double> parseZoom(const SlideInfo& info, const QString& text);

/// The largest of 1, 2 and 5 times a power of ten that is at most `length`.
double roundLength(double length);

} // namespace histolens
