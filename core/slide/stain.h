#pragma once

#include "core/image/pixels.h"

namespace histolens {

/// Whether an overview has the pinks and purples of H&E, as opposed to the brown and pale blue of an immunostain.
bool looksLikeHe(const Pixels& overview);

} // namespace histolens
