#include "core/slide/openslide_source.h"

#include "core/base/error.h"
#include "core/slide/stated_scale.h"

#include <QColor>
#include <QFile>
#include <mutex>
#include <openslide.h>

namespace histolens {
namespace {

using Handle = std::shared_ptr<openslide_t>;

constexpr std::int64_t maxSidePx = 4'000'000;

/// Null if the format is unknown. A handle that has failed once fails for ever.
Handle openHandle(const QString& path)
{
    // For formats whose own tiles straddle ours. One cache serves all slides, so that memory stays bounded.
    static const std::shared_ptr<openslide_cache_t> cache(openslide_cache_create(32 << 20), openslide_cache_release);
    openslide_t* opened = openslide_open(QFile::encodeName(path).constData());
    if (opened == nullptr) {
        return {};
    }
    openslide_set_cache(opened, cache.get());
    return {opened, openslide_close};
}

bool isWorking(const Handle& handle)
{
    return handle && openslide_get_error(handle.get()) == nullptr;
}

QStringList toStrings(const char* const* names)
{
    QStringList strings;
    for (; *names != nullptr; ++names) {
        strings.append(QString::fromUtf8(*names));
    }
    return strings;
}

Level readLevel(openslide_t* slide, int index, const QMap<QString, QString>& properties)
{
    std::int64_t width = 0;
    std::int64_t height = 0;
    openslide_get_level_dimensions(slide, index, &width, &height);
    if (std::min(width, height) < 1 || std::max(width, height) > maxSidePx) {
        throw Error(QString("a level's side is outside the limits of 1 to %1 pixels").arg(maxSidePx));
    }
    Level level{.size = {static_cast<int>(width), static_cast<int>(height)},
                .downsample = openslide_get_level_downsample(slide, index)};
    const QString prefix = QString("openslide.level[%1].tile-").arg(index);
    const cv::Size own(properties.value(prefix + "width").toInt(), properties.value(prefix + "height").toInt());
    if (std::min(own.width, own.height) >= 128 && std::max(own.width, own.height) <= 1024) {
        level.tileSize = own;
    }
    return level;
}

Level0Rect readBounds(const SlideInfo& info)
{
    const auto side = [&](const QString& name) { return info.properties.value("openslide.bounds-" + name).toInt(); };
    const cv::Rect2d whole({}, cv::Size2d(info.size()));
    const cv::Rect2d stated = cv::Rect2d(side("x"), side("y"), side("width"), side("height")) & whole;
    const cv::Rect2d& bounds = stated.empty() ? whole : stated;
    return {.x = bounds.x, .y = bounds.y, .width = bounds.width, .height = bounds.height};
}

SlideInfo readInfo(openslide_t* slide)
{
    SlideInfo info{.associatedImages = toStrings(openslide_get_associated_image_names(slide))};
    for (const QString& name : toStrings(openslide_get_property_names(slide))) {
        info.properties[name] = QString::fromUtf8(openslide_get_property_value(slide, name.toUtf8().constData()));
    }
    info.format = info.properties.value(OPENSLIDE_PROPERTY_NAME_VENDOR);
    info.synthetic = info.properties.value("tiff.ImageDescription") == syntheticDescription;
    for (int index = 0; index < openslide_get_level_count(slide); ++index) {
        info.levels.push_back(readLevel(slide, index, info.properties));
    }
    info.bounds = readBounds(info);
    readStatedScale(info);
    if (info.mpp && info.format == "dicom" && QByteArrayView(openslide_get_version()) == "4.0.0") {
        std::swap(info.mpp->x, info.mpp->y); // that version reports them the wrong way round
    }
    if (const QColor colour("#" + info.properties.value(OPENSLIDE_PROPERTY_NAME_BACKGROUND_COLOR)); colour.isValid()) {
        info.background = rgb(colour.red(), colour.green(), colour.blue());
    }
    if (const std::int64_t bytes = openslide_get_icc_profile_size(slide); bytes > 0) {
        info.iccProfile.resize(bytes);
        openslide_read_icc_profile(slide, info.iccProfile.data());
    }
    return info;
}

class OpenSlideSource : public TileSource {
public:
    OpenSlideSource(QString path, Handle handle)
        : m_path(std::move(path)), m_info(readInfo(handle.get())), m_handle(std::move(handle))
    {
    }

    const SlideInfo& info() const override { return m_info; }

    Pixels readTile(int level, cv::Point tile) const override
    {
        const double downsample = m_info.levels[level].downsample;
        const cv::Rect area = m_info.levels[level].tileArea(tile);
        Pixels pixels(area.size());
        use([&](openslide_t* slide) {
            openslide_read_region(slide, pixels.ptr<std::uint32_t>(), std::llround(area.x * downsample),
                                  std::llround(area.y * downsample), level, area.width, area.height);
        });
        flatten(pixels, m_info.background);
        return pixels;
    }

    QImage associatedImage(const QString& name) const override
    {
        const QByteArray key = name.toUtf8();
        QImage image;
        use([&](openslide_t* slide) {
            std::int64_t width = 0;
            std::int64_t height = 0;
            openslide_get_associated_image_dimensions(slide, key.constData(), &width, &height);
            if (std::min(width, height) > 0 && std::max(width, height) <= 16'384) {
                image = QImage(static_cast<int>(width), static_cast<int>(height), QImage::Format_ARGB32_Premultiplied);
                openslide_read_associated_image(slide, key.constData(), viewAsPixels(image).ptr<std::uint32_t>());
            }
        });
        return image;
    }

private:
    /// Another thread's bad tile also fails the shared handle, so only a failure on a handle of one's own counts.
    void use(const std::function<void(openslide_t*)>& read) const
    {
        const auto succeeds = [&](const Handle& handle) {
            if (isWorking(handle)) {
                read(handle.get());
            }
            return isWorking(handle);
        };
        std::unique_lock lock(m_mutex);
        Handle handle = m_handle;
        lock.unlock();
        if (succeeds(handle)) {
            return;
        }
        handle = openHandle(m_path);
        if (!succeeds(handle)) {
            throw Error(handle ? openslide_get_error(handle.get()) : "the file can no longer be opened");
        }
        lock.lock();
        m_handle = handle;
    }

    QString m_path;
    SlideInfo m_info;
    mutable std::mutex m_mutex;
    mutable Handle m_handle;
};

} // namespace

std::unique_ptr<TileSource> openWithOpenSlide(const QString& path)
{
    Handle handle = openHandle(path);
    if (!handle) {
        return nullptr;
    }
    if (!isWorking(handle)) {
        throw Error(QString("the slide is damaged, truncated or of an unsupported kind (%1)")
                        .arg(openslide_get_error(handle.get())));
    }
    return std::make_unique<OpenSlideSource>(path, std::move(handle));
}

} // namespace histolens
