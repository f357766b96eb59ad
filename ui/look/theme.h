#pragma once

#include <cstdint>

namespace histolens {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);

} // namespace histolens
