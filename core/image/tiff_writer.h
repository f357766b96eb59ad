#pragma once

#include "core/image/pixels.h"

#include <functional>

// Both return the content of a file, and throw Error.
namespace histolens {

struct TiffDescription {
    cv::Size2d mpp; ///< left out of the file if empty
    QByteArray text;
    QByteArray iccProfile;
};

/// A pyramid of JPEG tiles that OpenSlide opens.
QByteArray encodePyramidTiff(const Pixels& image, const TiffDescription& description, int tileSide = 256);

/// One plane of float32 in compressed tiles, which `tileAt` supplies by column and row from any thread.
QByteArray encodeFloatTiff(cv::Size size, int tileSide, const TiffDescription& description, int threads,
                           const std::function<cv::Mat1f(cv::Point)>& tileAt);

} // namespace histolens
