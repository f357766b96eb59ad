#pragma once

#include "core/render/tile_plan.h"

#include <QObject>

namespace histolens {

/// Gets one view's tiles into the cache, on threads that all views share.
class TileLoader : public QObject {
    Q_OBJECT

public:
    explicit TileLoader(std::shared_ptr<const Slide> slide);
    /// Does not wait: a tile that is being decoded is finished unheard.
    ~TileLoader() override;

    /// Replaces all earlier requests. The `needed` tiles of every view go before anything `likely`.
    void want(const std::vector<TileAddress>& needed, const std::vector<TileAddress>& likely);

Q_SIGNALS:
    /// `isLast` if no needed tile is still to come.
    void arrived(const std::vector<histolens::TileAddress>& tiles, bool isLast);

private:
    struct Queue;

    static void schedule(const std::shared_ptr<Queue>& queue, bool isNeeded);
    static void loadOne(const std::shared_ptr<Queue>& queue, bool isNeeded);
    void announce();

    std::shared_ptr<Queue> m_queue;
};

} // namespace histolens
