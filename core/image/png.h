#pragma once

#include <QByteArray>
#include <opencv2/core.hpp>

namespace histolens {

/// Pixels, or one plane of bytes, as a PNG file. The scale is left out if it is empty. Throws Error.
QByteArray encodePng(const cv::Mat& pixels, cv::Size2d mpp);

} // namespace histolens
