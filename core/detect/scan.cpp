#include "core/detect/scan.h"

#include "core/base/error.h"
#include "core/detect/score_cells.h"
#include "core/job/parallel.h"
#include <deque>
#include <mutex>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

/// Hands out the parts that still need work, and counts the cells done.
class PartQueue {
public:
    PartQueue(const HeatmapGrid& grid, const std::vector<BlockPart>& parts)
        : m_grid(grid), m_parts(parts.begin(), parts.end())
    {
        std::ranges::for_each(parts, [this](const BlockPart& part) { m_cellsInAll += part.wanted; });
    }

    BlockPart take(std::optional<Level0Point> focus)
    {
        const std::scoped_lock lock(m_mutex);
        const auto distance = [&](const BlockPart& part) {
            const cv::Rect2d cells = part.cells + m_grid.blockCells(part.block).tl();
            return cv::norm((cells.tl() + cells.br()) / 2 - m_grid.toCells(focus.value_or(Level0Point())));
        };
        const auto next = focus ? std::ranges::min_element(m_parts, {}, distance) : m_parts.begin();
        const BlockPart part = *next;
        m_parts.erase(next);
        return part;
    }

    /// Returns the share of the work that is now done.
    double finish(const BlockPart& part)
    {
        const std::scoped_lock lock(m_mutex);
        m_cellsDone += part.wanted;
        return m_cellsDone / m_cellsInAll;
    }

private:
    HeatmapGrid m_grid;
    std::mutex m_mutex;
    std::deque<BlockPart> m_parts;
    double m_cellsInAll = 0;
    double m_cellsDone = 0;
};

class Scanner {
public:
    Scanner(const Slide& slide, const ScanArea& area, const Engine& engine, ClassMaps known, int threads,
            const JobControl& job, const ScanHooks& hooks)
        : m_scorer{.slide = slide, .grid = area.grid, .engine = engine, .stop = job.stop}, m_maps(std::move(known)),
          m_threads(threads), m_job(job), m_hooks(hooks)
    {
        for (int block = 0; block < m_maps.front().blockCount(); ++block) {
            const cv::Mat1b lacking = area.cellsLacking(m_maps.front(), block);
            m_lacking.push_back(cv::hasNonZero(lacking) ? lacking : cv::Mat1b());
        }
    }

    ClassMaps run()
    {
        const Model& model = m_scorer.engine.model();
        const int spacing = model.windowPx / model.stridePx;
        const bool drafts = m_hooks.onDraft && !model.scansInOnePass() && (spacing > 1 || model.orientations > 1);
        std::vector<BlockPart> parts = partsWith(model.scansInOnePass() ? HeatmapGrid::blockSide : partSide(model));
        if (drafts) {
            m_draft = m_maps;
            forEachPart("Taking a first look", partsWith(partSide(model) * spacing), true, [&](const BlockPart& part) {
                put(m_draft, m_scorer.draft(part, m_lacking[part.block], spacing), part.block, m_hooks.onDraft);
            });
        }
        const bool goesBySuspicion = drafts && model.findsTumour();
        if (goesBySuspicion) {
            sortBySuspicion(parts);
        }
        forEachPart("Scanning", parts, !goesBySuspicion, [&](const BlockPart& part) {
            const ScoredCells scored = m_scorer.score(part, m_lacking[part.block]);
            put(m_maps, scored, part.block, m_hooks.onBlock);
            put(m_draft, scored, part.block, drafts ? m_hooks.onDraft : nullptr);
        });
        return m_maps;
    }

private:
    std::vector<BlockPart> partsWith(int side) const
    {
        std::vector<BlockPart> parts;
        for (int block = 0; block < std::ssize(m_lacking); ++block) {
            if (!m_lacking[block].empty()) {
                parts.append_range(partsOf(block, m_lacking[block], side));
            }
        }
        return parts;
    }

    void sortBySuspicion(std::vector<BlockPart>& parts) const
    {
        std::ranges::stable_sort(parts, std::greater(), [&](const BlockPart& part) {
            const cv::Mat1f logits = m_draft.front().block(part.block)(part.cells);
            return std::accumulate(logits.begin(), logits.end(), Heatmap::unreadable,
                                   [](float most, float one) { return one > most ? one : most; });
        });
    }

    void forEachPart(const QString& stage, const std::vector<BlockPart>& parts, bool followsFocus,
                     const std::function<void(const BlockPart&)>& work) const
    {
        PartQueue queue(m_scorer.grid, parts);
        m_job.advance(stage, 0);
        parallelFor(parts.size(), m_threads, [&](std::size_t) {
            const BlockPart part =
                queue.take(followsFocus && m_hooks.focus ? std::optional(m_hooks.focus()) : std::nullopt);
            work(part);
            m_job.advance(stage, queue.finish(part));
        });
    }

    void put(ClassMaps& maps, const ScoredCells& scored, int block, const ScanHooks::OnBlock& onBlock)
    {
        const std::scoped_lock lock(m_mutex);
        for (auto [map, logits] : std::views::zip(maps, scored.logits)) {
            cv::Mat1f changed = map.read(m_scorer.grid.blockCells(block));
            logits.copyTo(changed(scored.cells), m_lacking[block](scored.cells));
            map.setBlock(block, changed);
        }
        if (onBlock) {
            onBlock(block, maps);
        }
    }

    CellScorer m_scorer;
    ClassMaps m_maps;
    ClassMaps m_draft;
    std::vector<cv::Mat1b> m_lacking;
    int m_threads;
    const JobControl& m_job;
    const ScanHooks& m_hooks;
    std::mutex m_mutex;
};

} // namespace

ClassMaps emptyMaps(const HeatmapGrid& grid, const Model& model)
{
    return {model.mappedClasses().size(), Heatmap(grid)};
}

ClassMaps scan(const Slide& slide, const ScanArea& area, const Engine& engine, ClassMaps known, int threads,
               const JobControl& job, const ScanHooks& hooks)
{
    return Scanner(slide, area, engine, std::move(known), threads, job, hooks).run();
}

} // namespace histolens
