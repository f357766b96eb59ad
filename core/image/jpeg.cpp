#include "core/image/jpeg.h"

#include "core/base/error.h"

#include <QScopeGuard>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <jerror.h>
#include <jpeglib.h>

namespace histolens {
namespace {

struct Failure : jpeg_error_mgr {
    std::jmp_buf exit{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

[[noreturn]] void fail(j_common_ptr decoder)
{
    auto* failure = static_cast<Failure*>(decoder->err);
    failure->format_message(decoder, failure->message.data());
    std::longjmp(failure->exit, 1); // NOLINT(modernize-avoid-setjmp-longjmp): exceptions cannot cross libjpeg
}

void failOnLostPixels(j_common_ptr decoder, int level)
{
    const int code = decoder->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM) {
        fail(decoder);
    }
}

void readHeader(jpeg_decompress_struct& decoder, QByteArrayView data, bool hasImage)
{
    jpeg_mem_src(&decoder, reinterpret_cast<const uchar*>(data.data()), data.size());
    jpeg_read_header(&decoder, static_cast<boolean>(hasImage));
}

/// Holds nothing with a destructor, since a failure jumps out of it.
void decodeInto(Pixels& pixels, jpeg_decompress_struct& decoder, QByteArrayView data, qint64 maxPixels,
                const JpegContext& context)
{
    jpeg_create_decompress(&decoder);
    if (!context.tables.isEmpty()) {
        readHeader(decoder, context.tables, false);
    }
    readHeader(decoder, data, true);
    if (static_cast<qint64>(decoder.image_width) * decoder.image_height > maxPixels) {
        throw Error(QString("the image has more than the limit of %1 megapixels").arg(maxPixels >> 20));
    }
    if (context.colourSpace != JpegContext::ColourSpace::AsStated) {
        decoder.jpeg_color_space = context.colourSpace == JpegContext::ColourSpace::Rgb ? JCS_RGB : JCS_YCbCr;
    }
    decoder.out_color_space = JCS_EXT_BGRA;
    jpeg_start_decompress(&decoder);
    pixels.create(static_cast<int>(decoder.output_height), static_cast<int>(decoder.output_width));
    while (decoder.output_scanline < decoder.output_height) {
        std::array<JSAMPROW, 16> rows{};
        const auto count = std::min<JDIMENSION>(rows.size(), decoder.output_height - decoder.output_scanline);
        for (JDIMENSION row = 0; row < count; ++row) {
            rows[row] = pixels.ptr(static_cast<int>(decoder.output_scanline + row));
        }
        jpeg_read_scanlines(&decoder, rows.data(), count);
    }
}

} // namespace

Pixels decodeJpeg(QByteArrayView data, qint64 maxPixels, const JpegContext& context)
{
    Pixels pixels;
    Failure failure{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&failure);
    failure.error_exit = fail;
    failure.emit_message = failOnLostPixels;
    const auto release = qScopeGuard([&] { jpeg_destroy_decompress(&decoder); });
    if (setjmp(failure.exit) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp): exceptions cannot cross libjpeg
        throw Error(QString("the JPEG data is damaged or truncated (%1)").arg(failure.message.data()));
    }
    decodeInto(pixels, decoder, data, maxPixels, context);
    return pixels;
}

} // namespace histolens
