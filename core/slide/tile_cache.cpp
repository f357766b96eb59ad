#include "core/slide/tile_cache.h"

#include <QScopeGuard>

namespace histolens {

TileCache& TileCache::shared()
{
    static TileCache cache(qsizetype{384} << 20);
    return cache;
}

std::optional<Region> TileCache::find(const TileKey& key)
{
    const std::scoped_lock lock(m_mutex);
    const Region* tile = m_tiles.object(key);
    return tile != nullptr ? std::optional(*tile) : std::nullopt;
}

Region TileCache::findOrMake(const TileKey& key, const std::function<Region()>& make)
{
    {
        std::unique_lock lock(m_mutex);
        m_made.wait(lock, [&] { return !m_beingMade.contains(key); });
        if (const Region* tile = m_tiles.object(key)) {
            return *tile;
        }
        m_beingMade.insert(key);
    }
    const auto announce = qScopeGuard([&] {
        const std::scoped_lock lock(m_mutex);
        m_beingMade.remove(key);
        m_made.notify_all();
    });
    Region tile = make();
    const std::scoped_lock lock(m_mutex);
    m_tiles.insert(key, new Region(tile), static_cast<qsizetype>(tile.pixels.step[0]) * tile.pixels.rows);
    return tile;
}

void TileCache::forgetSlide(quint64 slide)
{
    std::vector<std::unique_ptr<Region>> dropped; // freed after the lock, which the window may be waiting for
    const std::scoped_lock lock(m_mutex);
    for (const TileKey& key : m_tiles.keys()) {
        if (key.slide == slide) {
            dropped.emplace_back(m_tiles.take(key));
        }
    }
}

qsizetype TileCache::bytes()
{
    const std::scoped_lock lock(m_mutex);
    return m_tiles.totalCost();
}

} // namespace histolens
