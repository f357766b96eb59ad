#include "core/slide/open_source.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/slide/direct_jpeg_source.h"
#include "core/slide/openslide_source.h"
#include "core/slide/stated_scale.h"
#include <QFileInfo>

namespace histolens {
namespace {

class PlainImageSource : public TileSource {
public:
    PlainImageSource(Pixels pixels, QMap<QString, QString> properties)
        : m_pixels(std::move(pixels)),
          m_info{.format = "image",
                 .levels = {{.size = m_pixels.size()}},
                 .bounds = {.width = static_cast<double>(m_pixels.cols), .height = static_cast<double>(m_pixels.rows)},
                 .properties = std::move(properties)}
    {
        readStatedScale(m_info);
    }

    const SlideInfo& info() const override { return m_info; }
    Pixels readTile(int level, cv::Point tile) const override { return m_pixels(m_info.levels[level].tileArea(tile)); }

private:
    Pixels m_pixels;
    SlideInfo m_info;
};

} // namespace

std::unique_ptr<TileSource> openSource(const QString& path)
{
    requireFile(path);
    TiffLayout layout;
    try {
        if (auto source = openWithOpenSlide(path)) {
            const bool isStandardTiff =
                QStringList{"aperio", "generic-tiff", "philips"}.contains(source->info().format);
            return isStandardTiff ? withDirectJpeg(path, readTiffLayout(path), std::move(source)) : std::move(source);
        }
        if (hasTiffSignature(path)) {
            layout = readTiffLayout(path);
        } else if (!isImageFile(path)) {
            throw Error("the format is not recognised as a slide, PNG, JPEG or TIFF, or the file is damaged");
        }
    } catch (const Error& error) {
        throw Error(path, messageOf(error));
    }
    return std::make_unique<PlainImageSource>(readImage(path), layout.resolution);
}

QStringList slideSuffixes()
{
    return QStringList{"svs", "ndpi", "vms", "vmu", "scn", "mrxs", "svslide", "bif", "dcm", "czi"} + imageSuffixes();
}

bool isWholeSlide(const QString& path)
{
    constexpr int largestRoi = 4096;
    if (QStringList{"png", "jpg", "jpeg"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)) {
        return false;
    }
    const auto source = openSource(path);
    const bool isScanned = !QStringList{"image", "generic-tiff"}.contains(source->info().format);
    return isScanned || source->info().levels.size() > 1 ||
           std::max(source->info().size().width, source->info().size().height) > largestRoi;
}

bool isSlideMask(const QString& path)
{
    const QString stem = QFileInfo(path).completeBaseName().toLower();
    return stem.endsWith("_mask") || stem.endsWith("_tissue");
}

} // namespace histolens
