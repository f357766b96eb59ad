#pragma once

#include "core/image/pixels.h"

#include "core/job/job_control.h"
#include <QIODevice>
#include <functional>

// These throw Error.
namespace histolens {

struct TiffDescription {
    cv::Size2d mpp; ///< left out of the file if empty
    QByteArray text;
    QByteArray iccProfile;
};

struct PyramidLayout {
    cv::Size size;
    int tileSide = 256;
    bool isGrey = false;     ///< one plane of bytes, rather than Pixels
    bool isLossless = false; ///< deflate, rather than JPEG
    int jpegQuality = 85;
    bool isBig = false; ///< BigTIFF, which has no limit of 4 GB
};

/// Streams a pyramid that OpenSlide opens into a file that can also be read. `pixelsOf` gives an area of the level
/// with the given size, from any thread.
void writePyramidTiff(QIODevice& file, const PyramidLayout& layout, const TiffDescription& description,
                      const std::function<cv::Mat(cv::Size, cv::Rect)>& pixelsOf, int threads, const JobControl& job);

/// The content of such a file, with JPEG tiles.
QByteArray encodePyramidTiff(const Pixels& image, const TiffDescription& description, int tileSide = 256);

/// One plane of float32 in compressed tiles, which `tileAt` supplies by column and row from any thread.
QByteArray encodeFloatTiff(cv::Size size, int tileSide, const TiffDescription& description, int threads,
                           const std::function<cv::Mat1f(cv::Point)>& tileAt);

} // namespace histolens
