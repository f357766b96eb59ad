#pragma once

#include "core/slide/tile_source.h"

#include <memory>

namespace histolens {

/// Opens whatever OpenSlide opens, or a plain image, by the fastest means. Throws Error, naming the file.
std::unique_ptr<TileSource> openSource(const QString& path);

/// The suffixes by which slides and images are picked out of a folder.
QStringList slideSuffixes();

/// Whether this is a slide to search for tissue, rather than a picture to take whole. Throws Error.
bool isWholeSlide(const QString& path);
/// Camelyon16 keeps its masks in the format of its slides, and marks them by their names.
bool isSlideMask(const QString& path);

} // namespace histolens
