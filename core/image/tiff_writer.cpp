#include "core/image/tiff_writer.h"

#include "core/image/tiff_file.h"
#include "core/job/parallel.h"

#include <QBuffer>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

QByteArray encode(const std::function<void(TiffFile&)>& write)
{
    QBuffer buffer;
    buffer.open(QIODevice::ReadWrite);
    {
        TiffFile tiff(buffer, "w");
        write(tiff);
    }
    return buffer.data();
}

void describe(TiffFile& tiff, cv::Size size, int tileSide, const TiffDescription& description)
{
    tiff.set(TIFFTAG_IMAGEWIDTH, size.width);
    tiff.set(TIFFTAG_IMAGELENGTH, size.height);
    tiff.set(TIFFTAG_TILEWIDTH, tileSide);
    tiff.set(TIFFTAG_TILELENGTH, tileSide);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_IMAGEDESCRIPTION, description.text.constData());
    if (const QByteArray& profile = description.iccProfile; !profile.isEmpty()) {
        tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.constData());
    }
    if (!description.mpp.empty()) {
        tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
        tiff.set(TIFFTAG_XRESOLUTION, 1e4 / description.mpp.width);
        tiff.set(TIFFTAG_YRESOLUTION, 1e4 / description.mpp.height);
    }
}

void writeJpegLevel(TiffFile& tiff, const Pixels& image, int tileSide)
{
    tiff.set(TIFFTAG_BITSPERSAMPLE, 8);
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, 3);
    tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
    tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
    tiff.set(TIFFTAG_JPEGQUALITY, 85);
    tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    cv::Mat tile;
    cv::Mat padded;
    for (int y = 0; y < image.rows; y += tileSide) {
        for (int x = 0; x < image.cols; x += tileSide) {
            cv::cvtColor(image(cv::Rect(x, y, tileSide, tileSide) & cv::Rect({}, image.size())), tile,
                         cv::COLOR_BGRA2RGB);
            cv::copyMakeBorder(tile, padded, 0, tileSide - tile.rows, 0, tileSide - tile.cols, cv::BORDER_REPLICATE);
            tiff.require(TIFFWriteTile(tiff.get(), padded.data, x, y, 0, 0) > 0);
        }
    }
    tiff.require(TIFFWriteDirectory(tiff.get()) != 0);
}

} // namespace

QByteArray encodePyramidTiff(const Pixels& image, const TiffDescription& description, int tileSide)
{
    return encode([&](TiffFile& tiff) {
        Pixels level = image;
        describe(tiff, level.size(), tileSide, description);
        writeJpegLevel(tiff, level, tileSide);
        while (std::max(level.cols, level.rows) > 2 * tileSide && std::min(level.cols, level.rows) > 1) {
            Pixels half;
            cv::resize(level, half, level.size() / 2, 0, 0, cv::INTER_AREA);
            level = half;
            describe(tiff, level.size(), tileSide, {});
            tiff.set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
            writeJpegLevel(tiff, level, tileSide);
        }
    });
}

QByteArray encodeFloatTiff(cv::Size size, int tileSide, const TiffDescription& description, int threads,
                           const std::function<cv::Mat1f(cv::Point)>& tileAt)
{
    const int columns = (size.width - 1) / tileSide + 1;
    const std::size_t rows = (size.height - 1) / tileSide + 1;
    // Compressed here because libtiff would do it on one thread.
    std::vector<QByteArray> tiles(rows * columns);
    parallelFor(tiles.size(), threads, [&](std::size_t index) {
        const cv::Mat1f tile = tileAt({static_cast<int>(index % columns), static_cast<int>(index / columns)});
        constexpr int lengthPrefix = 4;
        tiles[index] = qCompress(tile.data, tile.dataend - tile.data, 1).sliced(lengthPrefix);
    });
    return encode([&](TiffFile& tiff) {
        describe(tiff, size, tileSide, description);
        tiff.set(TIFFTAG_BITSPERSAMPLE, 32);
        tiff.set(TIFFTAG_SAMPLESPERPIXEL, 1);
        tiff.set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
        tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        for (std::uint32_t index = 0; QByteArray& tile : tiles) {
            tiff.require(TIFFWriteRawTile(tiff.get(), index++, tile.data(), tile.size()) > 0);
        }
    });
}

} // namespace histolens
