#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>

namespace histolens {

/// Opaque 8-bit colour in the byte order of QImage::Format_RGB32: blue, green, red, 255.
using Pixels = cv::Mat4b;
using Colour = cv::Vec4b;

inline Colour rgb(uchar red, uchar green, uchar blue)
{
    return {blue, green, red, 255};
}

/// A QImage over the same memory, which must outlive it. Painting on it changes the pixels.
inline QImage viewAsImage(const Pixels& pixels)
{
    return {pixels.data, pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step[0]), QImage::Format_RGB32};
}

/// Pixels over the memory of a 32-bit QImage, which must outlive them.
inline Pixels viewAsPixels(QImage& image)
{
    uchar* bits = image.bits(); // first, since it may copy the pixels into rows of another length
    return cv::Mat(image.height(), image.width(), CV_8UC4, bits, image.bytesPerLine());
}

/// Lays premultiplied pixels over a background, in place.
inline void flatten(Pixels& premultiplied, const Colour& background)
{
    for (int y = 0; y < premultiplied.rows; ++y) {
        for (Colour *pixel = premultiplied[y], *end = pixel + premultiplied.cols; pixel != end; ++pixel) {
            if (const int clear = 255 - (*pixel)[3]; clear != 0) {
                *pixel += background * (clear / 255.0);
            }
        }
    }
}

} // namespace histolens
