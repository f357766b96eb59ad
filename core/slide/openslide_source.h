#pragma once

#include "core/slide/tile_source.h"

#include <memory>

namespace histolens {

/// Opens a file through OpenSlide. Returns null if OpenSlide does not know the format; throws Error if it is damaged.
std::unique_ptr<TileSource> openWithOpenSlide(const QString& path);

} // namespace histolens
