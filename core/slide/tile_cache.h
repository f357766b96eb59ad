#pragma once

#include "core/image/pixels.h"

#include <QCache>
#include <QSet>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

namespace histolens {

/// Pixels, with the parts that could not be decoded. Those are painted with stripes.
struct Region {
    Pixels pixels;
    std::vector<cv::Rect> unreadable;
};

struct TileKey {
    quint64 slide = 0;
    int level = 0;
    cv::Point tile;
    bool colourManaged = false;

    bool operator==(const TileKey&) const = default;
};

inline std::size_t qHash(const TileKey& key, std::size_t seed = 0)
{
    return qHashMulti(seed, key.slide, key.level, key.tile.x, key.tile.y, key.colourManaged);
}

/// Keeps the most recently used tiles of all slides within a fixed size. Any thread may call it.
/// The pixels that it hands out are shared, and must not be changed.
class TileCache {
public:
    explicit TileCache(qsizetype bytes) : m_tiles(bytes) {}

    /// The one that the program uses.
    static TileCache& shared();

    std::optional<Region> find(const TileKey& key);

    /// Calls `make` if the tile is absent, unless another thread is already doing so.
    Region findOrMake(const TileKey& key, const std::function<Region()>& make);

    void forgetSlide(quint64 slide);
    qsizetype bytes();

private:
    std::mutex m_mutex;
    std::condition_variable m_made;
    QCache<TileKey, Region> m_tiles;
    QSet<TileKey> m_beingMade;
};

} // namespace histolens
