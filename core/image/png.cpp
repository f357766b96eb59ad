#include "core/image/png.h"

#include "core/base/error.h"
#include <QScopeGuard>
#include <png.h>
#include <zlib.h>

namespace histolens {

// Qt's writer cannot be told to use a quick filter and strategy.
QByteArray encodePng(const cv::Mat& pixels, cv::Size2d mpp)
{
    const auto fail = [](png_structp, const char* message) {
        throw Error(QString("the PNG data cannot be made: ") + message);
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
    const QScopeGuard cleanUp([&] { png_destroy_write_struct(&png, &info); });
    QByteArray content;
    const auto append = [](png_structp from, png_bytep bytes, std::size_t count) {
        static_cast<QByteArray*>(png_get_io_ptr(from))->append(QByteArrayView(bytes, static_cast<qsizetype>(count)));
    };
    png_set_write_fn(png, &content, append, [](png_structp) {});
    const bool isGrey = pixels.channels() == 1;
    png_set_IHDR(png, info, pixels.cols, pixels.rows, 8, isGrey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!mpp.empty()) {
        png_set_pHYs(png, info, cvRound(1e6 / mpp.width), cvRound(1e6 / mpp.height), PNG_RESOLUTION_METER);
    }
    png_set_filter(png, PNG_FILTER_TYPE_BASE, isGrey ? PNG_FILTER_NONE : PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (!isGrey) {
        png_set_bgr(png);
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    for (int y = 0; y < pixels.rows; ++y) {
        png_write_row(png, pixels.ptr(y));
    }
    png_write_end(png, nullptr);
    return content;
}

} // namespace histolens
