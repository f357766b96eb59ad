#pragma once

#include "core/image/pixels.h"

#include <array>
#include <cstdint>

namespace histolens {

/// Changes to how a slide looks. No model ever sees them.
struct DisplayAdjustment {
    enum class Stain : std::uint8_t { Both, Haematoxylin, Eosin };

    double brightness = 0; ///< added, as a share of white
    double contrast = 1;   ///< about middle grey
    double gamma = 1;      ///< above one lightens the middle tones
    Stain stain = Stain::Both;

    bool operator==(const DisplayAdjustment&) const = default;
};

/// A DisplayAdjustment as look-up tables.
class DisplayAdjuster {
public:
    explicit DisplayAdjuster(const DisplayAdjustment& adjustment = {});

    void apply(Pixels pixels) const;

private:
    static constexpr int stepsPerUnit = 256; ///< of stain
    static constexpr int stainSteps = 6 * stepsPerUnit;

    DisplayAdjustment m_adjustment;
    std::array<uchar, 256> m_tone{};
    std::array<std::array<int, 256>, 3> m_stainOf{}; ///< what each value of red, green and blue adds
    std::array<QRgb, stainSteps> m_colourOf{};
};

} // namespace histolens
