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

void describeSamples(TiffFile& tiff, const PyramidLayout& layout)
{
    tiff.set(TIFFTAG_BITSPERSAMPLE, 8);
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, layout.isGrey ? 1 : 3);
    if (layout.isLossless) {
        tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        tiff.set(TIFFTAG_PHOTOMETRIC, layout.isGrey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
        tiff.set(TIFFTAG_PREDICTOR, layout.isGrey ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL);
        tiff.set(TIFFTAG_ZIPQUALITY, 1);
    } else {
        tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
        tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
        tiff.set(TIFFTAG_JPEGQUALITY, layout.jpegQuality);
        tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
}

std::vector<cv::Size> levelSizes(const PyramidLayout& layout)
{
    std::vector sizes{layout.size};
    while (std::max(sizes.back().width, sizes.back().height) > 2 * layout.tileSide &&
           std::min(sizes.back().width, sizes.back().height) > 1) {
        sizes.push_back(sizes.back() / 2);
    }
    return sizes;
}

cv::Mat asTile(const cv::Mat& pixels, int side)
{
    cv::Mat samples = pixels;
    if (pixels.channels() > 1) {
        cv::cvtColor(pixels, samples, cv::COLOR_BGRA2RGB);
    }
    cv::Mat tile;
    cv::copyMakeBorder(samples, tile, 0, side - pixels.rows, 0, side - pixels.cols, cv::BORDER_REPLICATE);
    return tile;
}

} // namespace

void writePyramidTiff(QIODevice& file, const PyramidLayout& layout, const TiffDescription& description,
                      const std::function<cv::Mat(cv::Size, cv::Rect)>& pixelsOf, int threads, const JobControl& job)
{
    TiffFile tiff(file, layout.isBig ? "w8" : "w");
    const int side = layout.tileSide;
    const double allPixels = 4.0 / 3 * layout.size.width * layout.size.height;
    double donePixels = 0;
    for (const cv::Size size : levelSizes(layout)) {
        describe(tiff, size, side, size == layout.size ? description : TiffDescription());
        describeSamples(tiff, layout);
        tiff.set(TIFFTAG_SUBFILETYPE, size == layout.size ? 0 : FILETYPE_REDUCEDIMAGE);
        const int columns = (size.width - 1) / side + 1;
        std::mutex writing;
        parallelFor(TIFFNumberOfTiles(tiff.get()), threads, [&](std::size_t index) {
            const cv::Point corner(static_cast<int>(index % columns) * side, static_cast<int>(index / columns) * side);
            const cv::Mat tile =
                asTile(pixelsOf(size, cv::Rect(corner, cv::Size(side, side)) & cv::Rect({}, size)), side);
            const std::scoped_lock lock(writing);
            tiff.require(TIFFWriteTile(tiff.get(), tile.data, corner.x, corner.y, 0, 0) > 0);
            job.advance("Writing a large image", std::min(1.0, (donePixels += side * side) / allPixels));
        });
        tiff.require(TIFFWriteDirectory(tiff.get()) != 0);
    }
}

QByteArray encodePyramidTiff(const Pixels& image, const TiffDescription& description, int tileSide)
{
    Pixels level = image;
    const auto pixelsOf = [&](cv::Size size, cv::Rect area) -> cv::Mat {
        if (level.size() != size) {
            Pixels half;
            cv::resize(level, half, size, 0, 0, cv::INTER_AREA);
            level = half;
        }
        return level(area);
    };
    QBuffer file;
    file.open(QIODevice::ReadWrite);
    // One thread, so that the same image always gives the same file.
    writePyramidTiff(file, {.size = image.size(), .tileSide = tileSide}, description, pixelsOf, 1, {});
    return file.data();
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
