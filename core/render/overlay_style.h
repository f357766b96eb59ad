#pragma once

#include <QColor>
#include <cstdint>

namespace histolens {

/// Both keep their order in lightness for every kind of colour vision, and avoid the pinks and purples of H&E.
enum class ColourMap : std::uint8_t { Viridis, Cividis };

/// The colour of a score, on a fixed scale from 0 to 1.
QColor scoreColour(ColourMap map, double score);

/// The colour of a class or a cluster, by its number.
QColor classColour(int index);

/// An opacity of zero hides a layer.
struct OverlayStyle {
    double threshold = 0.5; ///< scores below it are clear
    ColourMap colours = ColourMap::Viridis;
    bool outlineOnly = false;
    double heatOpacity = 0.5;
    double contourOpacity = 1;
    double pointOpacity = 1;
    double maskOpacity = 0;
};

} // namespace histolens
