#include "core/detect/scan.h"

#include "core/job/parallel.h"

#include <mutex>
#include <opencv2/geometry.hpp>

namespace histolens {
namespace {

constexpr int stride = nn::InvariantLayout::stridePx;
constexpr int window = nn::InvariantLayout::windowPx;

/// The engine prepares itself for each size of image, so sizes come in steps of this many cells.
constexpr int sizeStep = 16;

/// The pixels, at the model's scale, of all the windows that are centred on these cells.
Region readWindows(const Slide& slide, const HeatmapGrid& grid, cv::Rect cells, const std::stop_token& stop)
{
    constexpr double overhang = (window - stride) / 2.0 / stride;
    const cv::Rect2d span(cells.x - overhang, cells.y - overhang, cells.width + 2 * overhang,
                          cells.height + 2 * overhang);
    return slide.read(grid.toSlide(span), cells.size() * stride + cv::Size(window - stride, window - stride), stop);
}

/// The part of a block that must run so that the wanted cells are scored.
cv::Rect trimTo(const cv::Mat1b& wanted)
{
    const cv::Rect tight = cv::boundingRect(wanted);
    const cv::Size size = (tight.size() + cv::Size(sizeStep - 1, sizeStep - 1)) / sizeStep * sizeStep;
    return {{std::min(tight.x, wanted.cols - size.width), std::min(tight.y, wanted.rows - size.height)}, size};
}

cv::Mat1f scoreCells(const Slide& slide, const HeatmapGrid& grid, const Engine& engine, cv::Rect cells,
                     const std::stop_token& stop)
{
    const Region region = readWindows(slide, grid, cells, stop);
    cv::Mat1f logits = tumourLogits(engine.logits(region.pixels));
    for (const cv::Rect& lost : region.unreadable) {
        const auto firstWindow = [](int pixel) { return cvFloor(static_cast<double>(pixel - window) / stride) + 1; };
        const cv::Rect touched(cv::Point(firstWindow(lost.x), firstWindow(lost.y)),
                               cv::Point((lost.br().x - 1) / stride + 1, (lost.br().y - 1) / stride + 1));
        logits(touched & cv::Rect({}, cells.size())) = Heatmap::unreadable;
    }
    return logits;
}

/// Hands out the blocks that still need work, and counts the cells done.
class BlockQueue {
public:
    struct Item {
        int block = 0;
        cv::Rect part;
    };

    BlockQueue(const ScanArea& area, const Heatmap& known) : m_grid(area.grid)
    {
        for (int block = 0; block < known.blockCount(); ++block) {
            if (const cv::Rect part = trimTo(area.cellsLacking(known, block)); !part.empty()) {
                m_items.push_back({.block = block, .part = part});
                m_cellsInAll += part.area();
            }
        }
    }

    std::size_t size() const { return m_items.size(); }

    Item take(std::optional<Level0Point> focus)
    {
        const std::scoped_lock lock(m_mutex);
        const auto distance = [&](const Item& item) {
            const cv::Rect2d cells = item.part + m_grid.blockCells(item.block).tl();
            return focus ? cv::norm((cells.tl() + cells.br()) / 2 - m_grid.toCells(*focus)) : 0;
        };
        const auto nearest = std::ranges::min_element(m_items, {}, distance);
        const Item item = *nearest;
        m_items.erase(nearest);
        return item;
    }

    /// Returns the share of the work that is now done.
    double finish(const Item& item)
    {
        const std::scoped_lock lock(m_mutex);
        m_cellsDone += item.part.area();
        return m_cellsDone / m_cellsInAll;
    }

private:
    HeatmapGrid m_grid;
    std::mutex m_mutex;
    std::vector<Item> m_items;
    double m_cellsInAll = 0;
    double m_cellsDone = 0;
};

} // namespace

Engine engineForScan(const Slide& slide, const ScanArea& area, const Model& model, Precision requested,
                     const JobControl& job)
{
    constexpr int sampleCount = 6;
    constexpr int sampleCells = 6;
    std::vector<cv::Point> tissue;
    cv::findNonZero(area.tissue, tissue);
    if (tissue.empty()) {
        tissue.emplace_back(area.tissue.size() / 2);
    }
    std::vector<Pixels> samples;
    for (int i = 0; requested == Precision::Auto && i < sampleCount; ++i) {
        const cv::Point cell = tissue[tissue.size() * (2 * i + 1) / sampleCount / 2] * ScanArea::cellsPerMaskPixel;
        samples.push_back(readWindows(slide, area.grid, {cell, cv::Size(sampleCells, sampleCells)}, job.stop).pixels);
    }
    return Engine::choose(model, requested, samples);
}

Heatmap scan(const Slide& slide, const ScanArea& area, const Engine& engine, Heatmap known, int threads,
             const JobControl& job, const ScanHooks& hooks)
{
    BlockQueue queue(area, known);
    job.advance("Scanning", 0);
    parallelFor(queue.size(), threads, [&](std::size_t) {
        const BlockQueue::Item item = queue.take(hooks.focus ? std::optional(hooks.focus()) : std::nullopt);
        const cv::Rect place = area.grid.blockCells(item.block);
        cv::Mat1f logits = known.read(place);
        scoreCells(slide, area.grid, engine, item.part + place.tl(), job.stop)
            .copyTo(logits(item.part), area.cellsLacking(known, item.block)(item.part));
        known.setBlock(item.block, logits);
        if (hooks.onBlock) {
            hooks.onBlock(item.block, logits);
        }
        job.advance("Scanning", queue.finish(item));
    });
    return known;
}

} // namespace histolens
