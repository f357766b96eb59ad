#include "core/slide/tiff_layout.h"

#include "core/base/error.h"
#include "core/image/tiff_file.h"

#include <QFile>
#include <algorithm>

namespace histolens {
namespace {

constexpr int maxDirectories = 10'000;
constexpr std::uint32_t maxTiles = 32'000'000;

std::vector<TiledDirectory::Span> readSpans(const TiffFile& tiff, std::uint64_t fileBytes)
{
    const std::uint32_t count = TIFFNumberOfStrips(tiff.get());
    const std::uint32_t tiles = TIFFIsTiled(tiff.get()) != 0 ? TIFFNumberOfTiles(tiff.get()) : count;
    if (tiles > std::min<std::uint64_t>(maxTiles, fileBytes)) {
        throw Error("the TIFF data is damaged: it claims an impossible number of tiles");
    }
    std::vector<TiledDirectory::Span> spans(tiles);
    for (std::uint32_t i = 0; i < tiles; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), i);
        const std::uint64_t bytes = TIFFGetStrileByteCount(tiff.get(), i);
        if (bytes > 0 && (offset > fileBytes || bytes > fileBytes - offset)) {
            throw Error("the file is truncated: it ends before its image data does");
        }
        spans[i] = {.offset = static_cast<qint64>(offset), .bytes = static_cast<qint64>(bytes)};
    }
    return spans;
}

TiledDirectory describe(const TiffFile& tiff, std::vector<TiledDirectory::Span> spans)
{
    const auto side = [&](std::uint32_t tag) { return static_cast<int>(tiff.field<std::uint32_t>(tag)); };
    const auto code = [&](std::uint32_t tag, std::uint16_t absent = 0) { return tiff.field(tag, absent); };
    const std::uint16_t photometric = code(TIFFTAG_PHOTOMETRIC);
    TiledDirectory directory{.size = {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)},
                             .tileSize = {side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)},
                             .tiles = std::move(spans)};
    directory.isPlainJpeg = code(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG && code(TIFFTAG_BITSPERSAMPLE) == 8 &&
                            code(TIFFTAG_SAMPLESPERPIXEL) == 3 &&
                            code(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG &&
                            (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR);
    if (directory.isPlainJpeg) {
        std::uint32_t bytes = 0;
        const char* tables = nullptr;
        TIFFGetField(tiff.get(), TIFFTAG_JPEGTABLES, &bytes, &tables);
        using enum JpegContext::ColourSpace;
        directory.jpeg = {.tables = {tables, bytes}, .colourSpace = photometric == PHOTOMETRIC_RGB ? Rgb : YCbCr};
    }
    return directory;
}

QMap<QString, QString> readResolution(const TiffFile& tiff)
{
    const QMap<int, QString> units{{RESUNIT_INCH, "inch"}, {RESUNIT_CENTIMETER, "centimeter"}};
    return {{"tiff.XResolution", QString::number(tiff.field<float>(TIFFTAG_XRESOLUTION), 'g', 9)},
            {"tiff.YResolution", QString::number(tiff.field<float>(TIFFTAG_YRESOLUTION), 'g', 9)},
            {"tiff.ResolutionUnit", units.value(tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH))}};
}

} // namespace

bool hasTiffSignature(const QString& path)
{
    QFile file(path);
    const QByteArrayList signatures{{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}};
    return file.open(QIODevice::ReadOnly) && signatures.contains(file.read(4));
}

TiffLayout readTiffLayout(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(file.errorString());
    }
    const TiffFile tiff(file, "rc");
    TiffLayout layout{.resolution = readResolution(tiff)};
    for (int index = 0; index < maxDirectories; ++index) {
        auto spans = readSpans(tiff, file.size());
        if (TIFFIsTiled(tiff.get()) != 0) {
            layout.directories.push_back(describe(tiff, std::move(spans)));
        }
        tiff.require(!tiff.lostATag());
        if (TIFFLastDirectory(tiff.get()) != 0) {
            break;
        }
        tiff.require(TIFFReadDirectory(tiff.get()) != 0);
    }
    std::ranges::stable_sort(layout.directories, std::greater(), [](const auto& one) { return one.size.width; });
    return layout;
}

} // namespace histolens
