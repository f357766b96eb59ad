#include "core/slide/direct_jpeg_source.h"

#include "core/base/error.h"

#include <QFile>
#include <mutex>

namespace histolens {
namespace {

constexpr qint64 maxTileBytes = 16 << 20;

class DirectJpegSource : public TileSource {
public:
    DirectJpegSource(const QString& path, std::vector<TiledDirectory> directories, std::unique_ptr<TileSource> general)
        : m_general(std::move(general)), m_directories(std::move(directories)), m_file(path)
    {
        if (!m_file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
            throw Error(m_file.errorString());
        }
    }

    const SlideInfo& info() const override { return m_general->info(); }
    QImage associatedImage(const QString& name) const override { return m_general->associatedImage(name); }

    Pixels readTile(int level, cv::Point tile) const override
    {
        const TiledDirectory& directory = m_directories[level];
        if (!isDirect(level)) {
            return m_general->readTile(level, tile);
        }
        const std::size_t columns = (directory.size.width - 1) / directory.tileSize.width + 1;
        const TiledDirectory::Span span = directory.tiles.at(tile.y * columns + tile.x);
        const cv::Size size = info().levels[level].tileArea(tile).size();
        if (span.bytes == 0) {
            // Aperio files lose tiles by accident, and OpenSlide rebuilds them. Others leave out bare glass.
            return info().format == "aperio" ? m_general->readTile(level, tile) : Pixels(size, info().background);
        }
        const Pixels pixels = decodeJpeg(read(span), directory.tileSize.area(), directory.jpeg);
        if (pixels.size() != directory.tileSize) {
            throw Error("a tile has the wrong size");
        }
        return pixels(cv::Rect({}, size));
    }

private:
    bool isDirect(int index) const
    {
        const TiledDirectory& directory = m_directories[index];
        const Level& level = info().levels[index];
        // Philips pads its levels, and OpenSlide reports them without the padding.
        const bool covers = directory.size.width >= level.size.width && directory.size.height >= level.size.height;
        return directory.isPlainJpeg && directory.tileSize == level.tileSize &&
               (info().format == "philips" ? covers : directory.size == level.size);
    }

    QByteArray read(TiledDirectory::Span span) const
    {
        const std::scoped_lock lock(m_mutex);
        return m_file.seek(span.offset) ? m_file.read(std::min(span.bytes, maxTileBytes)) : QByteArray();
    }

    std::unique_ptr<TileSource> m_general;
    std::vector<TiledDirectory> m_directories;
    mutable std::mutex m_mutex;
    mutable QFile m_file;
};

} // namespace

std::unique_ptr<TileSource> withDirectJpeg(const QString& path, TiffLayout layout, std::unique_ptr<TileSource> general)
{
    if (layout.directories.size() != general->info().levels.size()) {
        return general;
    }
    return std::make_unique<DirectJpegSource>(path, std::move(layout.directories), std::move(general));
}

} // namespace histolens
