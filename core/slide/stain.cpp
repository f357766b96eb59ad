#include "core/slide/stain.h"

#include <cmath>

namespace histolens {

bool looksLikeHe(const Pixels& overview)
{
    std::array<float, 256> density{};
    for (std::size_t value = 0; value < density.size(); ++value) {
        density.at(value) = -std::log10(static_cast<float>(value + 1) / 256);
    }
    // Eosin takes out green far more than red and blue. No dye of an immunostain does.
    constexpr float leastTint = 0.04F;
    int tinted = 0;
    int eosinophilic = 0;
    for (const Colour& pixel : overview) {
        const auto [blue, green, red] = std::array{density.at(pixel[0]), density.at(pixel[1]), density.at(pixel[2])};
        if (std::max({red, green, blue}) - std::min({red, green, blue}) > leastTint) {
            ++tinted;
            eosinophilic += static_cast<int>(green > 1.15F * red && green > 1.1F * blue);
        }
    }
    return 4 * eosinophilic >= tinted && tinted > 0;
}

} // namespace histolens
