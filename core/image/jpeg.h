#pragma once

#include "core/image/pixels.h"

#include <QByteArrayView>
#include <cstdint>

namespace histolens {

/// What a TIFF directory knows about its JPEG tiles that the tiles do not say themselves.
struct JpegContext {
    enum class ColourSpace : std::uint8_t { AsStated, Rgb, YCbCr };

    QByteArray tables;
    ColourSpace colourSpace = ColourSpace::AsStated;
};

/// Throws Error for damaged or truncated data, which libjpeg by itself would fill with grey,
/// and for an image of more than `maxPixels`.
Pixels decodeJpeg(QByteArrayView data, qint64 maxPixels, const JpegContext& context = {});

} // namespace histolens
