#pragma once

#include "core/slide/tile_source.h"

#include <memory>

namespace histolens {

/// Opens whatever OpenSlide opens, or a plain image, by the fastest means. Throws Error, naming the file.
std::unique_ptr<TileSource> openSource(const QString& path);

/// The suffixes by which slides and images are picked out of a folder.
QStringList slideSuffixes();

} // namespace histolens
