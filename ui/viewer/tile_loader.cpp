#include "ui/viewer/tile_loader.h"

#include "core/job/job_control.h"
#include "core/job/parallel.h"

#include <QThreadPool>
#include <deque>

namespace histolens {

struct TileLoader::Queue {
    struct Lane {
        std::deque<TileAddress> waiting;
        int workers = 0;
    };

    std::shared_ptr<const Slide> slide;
    std::stop_source stop;

    std::mutex mutex; ///< guards the rest
    TileLoader* listener = nullptr;
    Lane needed;
    Lane likely;
    std::vector<TileAddress> awaited; ///< needed, whether waiting or loading
    std::vector<TileAddress> loading;
    std::vector<TileAddress> arrived;
};

namespace {

/// The global pool, because the application waits for it before the tile cache goes.
QThreadPool& pool()
{
    return *QThreadPool::globalInstance();
}

} // namespace

TileLoader::TileLoader(std::shared_ptr<const Slide> slide) : m_queue(std::make_shared<Queue>())
{
    m_queue->slide = std::move(slide);
    m_queue->listener = this;
}

TileLoader::~TileLoader()
{
    m_queue->stop.request_stop();
    const std::scoped_lock lock(m_queue->mutex);
    m_queue->listener = nullptr;
}

void TileLoader::want(const std::vector<TileAddress>& needed, const std::vector<TileAddress>& likely)
{
    const std::scoped_lock lock(m_queue->mutex);
    // One that came in since the caller looked is loaded again, from the cache, and so is struck off.
    m_queue->awaited = needed;
    std::vector<TileAddress> taken = m_queue->loading;
    for (const bool isNeeded : {true, false}) {
        Queue::Lane& lane = isNeeded ? m_queue->needed : m_queue->likely;
        lane.waiting.clear();
        for (const TileAddress& address : isNeeded ? needed : likely) {
            if (std::ranges::find(taken, address) == taken.end()) {
                taken.push_back(address);
                lane.waiting.push_back(address);
            }
        }
        // Guesses leave a core to the window.
        const int mostWorkers = std::max(1, pool().maxThreadCount() - (isNeeded ? 0 : 1));
        for (; lane.workers < std::min(mostWorkers, static_cast<int>(lane.waiting.size())); ++lane.workers) {
            schedule(m_queue, isNeeded);
        }
    }
}

/// One tile at a time, so that a more urgent request from any view gets the thread next.
void TileLoader::schedule(const std::shared_ptr<Queue>& queue, bool isNeeded)
{
    pool().start([queue, isNeeded] { loadOne(queue, isNeeded); }, isNeeded ? 1 : -1);
}

void TileLoader::loadOne(const std::shared_ptr<Queue>& queue, bool isNeeded)
{
    std::unique_lock lock(queue->mutex);
    Queue::Lane& lane = isNeeded ? queue->needed : queue->likely;
    if (lane.waiting.empty() || queue->listener == nullptr) {
        --lane.workers;
        return;
    }
    const TileAddress address = lane.waiting.front();
    lane.waiting.pop_front();
    queue->loading.push_back(address);
    lock.unlock();

    yieldToWindow();
    try {
        queue->slide->displayTile(address.level, address.tile, queue->stop.get_token());
    } catch (const Cancelled&) {
        return;
    }

    lock.lock();
    std::erase(queue->loading, address);
    std::erase(queue->awaited, address);
    if (queue->listener != nullptr && queue->arrived.empty()) {
        QMetaObject::invokeMethod(queue->listener, &TileLoader::announce, Qt::QueuedConnection);
    }
    queue->arrived.push_back(address);
    schedule(queue, isNeeded);
}

void TileLoader::announce()
{
    std::unique_lock lock(m_queue->mutex);
    const std::vector<TileAddress> tiles = std::exchange(m_queue->arrived, {});
    const bool isLast = m_queue->awaited.empty();
    lock.unlock();
    Q_EMIT arrived(tiles, isLast);
}

} // namespace histolens
