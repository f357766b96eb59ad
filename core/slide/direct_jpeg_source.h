#pragma once

#include "core/slide/tiff_layout.h"
#include "core/slide/tile_source.h"

#include <memory>

namespace histolens {

/// Decodes JPEG tiles straight from a TIFF or SVS file, several times faster than OpenSlide and to the same pixels.
/// `general` stays the authority on geometry, and reads any level or tile that is not plain JPEG.
std::unique_ptr<TileSource> withDirectJpeg(const QString& path, TiffLayout layout, std::unique_ptr<TileSource> general);

} // namespace histolens
