#pragma once

#include "core/slide/slide_info.h"

namespace histolens {

/// Decodes the tiles of one file. Any thread may call it.
class TileSource {
public:
    TileSource() = default;
    TileSource(const TileSource&) = delete;
    TileSource& operator=(const TileSource&) = delete;
    virtual ~TileSource() = default;

    virtual const SlideInfo& info() const = 0;

    /// The pixels of Level::tileArea. Throws Error if they cannot be decoded; other tiles stay readable.
    virtual Pixels readTile(int level, cv::Point tile) const = 0;

    /// One of SlideInfo::associatedImages, or a null image.
    virtual QImage associatedImage(const QString& /*name*/) const { return {}; }
};

} // namespace histolens
