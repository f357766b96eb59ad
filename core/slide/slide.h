#pragma once

#include "core/image/colour_profile.h"
#include "core/slide/tile_cache.h"
#include "core/slide/tile_source.h"

#include <memory>
#include <stop_token>

namespace histolens {

/// An open slide. Any thread may read from it. Reads throw Cancelled once their `stop` is requested.
class Slide {
public:
    /// Throws Error, naming the file and the cause.
    explicit Slide(const QString& path);
    Slide(const Slide&) = delete;
    Slide& operator=(const Slide&) = delete;
    ~Slide();

    const QString& path() const { return m_path; }
    const SlideInfo& info() const { return m_source->info(); }
    QImage associatedImage(const QString& name) const { return m_source->associatedImage(name); }

    /// The file's levels, with halved ones added so that no step is much above two and the last is one tile.
    const std::vector<Level>& pyramid() const { return m_pyramid; }

    /// The stored colours of `area`, resampled to `size`. What lies outside the slide is background.
    Region read(const Level0Rect& area, cv::Size size, const std::stop_token& stop = {}) const;

    /// The bounds in display colours, with `longestSide` pixels at most.
    QImage thumbnail(int longestSide, const std::stop_token& stop = {}) const;

    /// A tile of the pyramid in display colours, which are sRGB if the slide has a colour profile.
    Pixels displayTile(int level, cv::Point tile, const std::stop_token& stop = {}) const;

    /// The same if it is in the cache, else empty. Never waits for decoding.
    Pixels cachedDisplayTile(int level, cv::Point tile) const;

    /// How many different tiles have failed to decode so far.
    int unreadableTiles() const;

private:
    Region tile(int level, cv::Point tile, const std::stop_token& stop) const;
    Region decodeTile(int level, cv::Point tile) const;
    Region halveTile(int level, cv::Point tile, const std::stop_token& stop) const;
    Region readLevel(int level, cv::Rect area, const std::stop_token& stop) const;
    int levelFor(double downsample) const;

    QString m_path;
    std::unique_ptr<TileSource> m_source;
    quint64 m_id;
    std::vector<Level> m_pyramid;
    std::vector<std::optional<int>> m_storedLevel; ///< for each level of the pyramid; empty for a halved one
    ProfileToSrgb m_toDisplay;
    mutable std::mutex m_mutex;
    mutable QSet<TileKey> m_unreadable;
};

} // namespace histolens
