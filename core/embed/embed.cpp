#include "core/embed/embed.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/detect/scan_plan.h"
#include "core/embed/feature_file.h"
#include "core/engine/image_windows.h"
#include "core/image/image_file.h"
#include "core/job/in_order.h"
#include "core/job/parallel.h"
#include "core/slide/content_key.h"
#include "core/slide/open_source.h"

namespace histolens {

namespace {

EmbedOutcome embedImages(const QStringList& paths, const Model& encoder, const EmbedOptions& options,
                         const JobControl& job)
{
    FeatureWriter file(options.out, encoder);
    const ImageRun run(paths, encoder, options.mpp, options.precision, options.threads, job);
    QStringList embedded;
    InOrder<std::pair<std::vector<qsizetype>, cv::Mat1f>> ordered([&](const auto& batch) {
        file.append(batch.second, {});
        std::ranges::for_each(batch.first, [&](qsizetype index) { embedded.append(paths[index]); });
    });
    const QStringList errors =
        run.forEachBatch("Embedding", [&](std::size_t batch, const auto& positions, const auto& windows) {
            ordered.put(batch, {positions, run.engine().features(windows, job.stop)});
        });
    file.finishImages(embedded);
    return {.rows = file.rows(), .precision = run.engine().precision(), .errors = errors};
}

} // namespace

qint64 embedTiles(const Slide& slide, const ScanArea& area, const Engine& engine, int threads, const JobControl& job,
                  const std::function<void(const TileFeatures&)>& take)
{
    const Model& model = engine.model();
    std::vector<std::vector<cv::Point>> groups;
    for (int block = 0; block < area.grid.blocks().area(); ++block) {
        const cv::Mat1b wanted = area.cellsOf(block);
        for (const BlockPart& part : partsOf(block, wanted, partSide(model))) {
            cv::findNonZero(wanted(part.cells), groups.emplace_back());
            std::ranges::for_each(groups.back(),
                                  [&](cv::Point& cell) { cell += area.grid.blockCells(block).tl() + part.cells.tl(); });
        }
    }
    std::atomic<qint64> unreadable = 0;
    InOrder<TileFeatures> ordered(take);
    parallelFor(groups.size(), threads, [&](std::size_t index) {
        job.advance("Embedding", static_cast<double>(index) / static_cast<double>(groups.size()));
        const Windows windows = readWindows(slide, area.grid, model, groups[index], job.stop);
        unreadable += std::ssize(windows.unreadable);
        TileFeatures tiles{.features = engine.features(windows.pixels, job.stop)};
        for (const cv::Point& cell : windows.cells) {
            const Level0Rect box = windowsBox(area.grid, model, {cell, cv::Size(1, 1)});
            tiles.corners.push_back({.x = box.x, .y = box.y});
        }
        ordered.put(index, std::move(tiles));
    });
    return unreadable;
}

EmbedOutcome embedSlide(const Slide& slide, const Model& encoder, const EmbedOptions& options, const JobControl& job)
{
    const ScanArea area =
        planWindows(slide, options.mpp ? Mpp::square(*options.mpp) : slide.info().mpp, encoder, options.threads, job);
    FeatureWriter file(options.out, encoder);
    const Engine engine = engineForScan(slide, area, encoder, options.precision, options.threads, job);
    const qint64 unreadable = embedTiles(slide, area, engine, options.threads, job, [&](const TileFeatures& tiles) {
        file.append(tiles.features, tiles.corners);
    });
    if (file.rows() == 0) {
        throw Error(slide.path(),
                    unreadable > 0 ? "the file is damaged: none of its tissue can be read" : "no tissue was found");
    }
    file.finishSlide(slideCode(contentKey(slide)), slide.info(), area.grid);
    return {.rows = file.rows(), .precision = engine.precision(), .unreadableTiles = unreadable};
}

EmbedOutcome embedToFile(const Model& encoder, const EmbedOptions& options, const JobControl& job)
{
    const QStringList paths = expandFolders(options.inputs, imageSuffixes());
    if (paths.size() == 1 && paths == options.inputs) {
        // A large picture is a slide if its scale is given.
        const Slide slide(paths.front());
        if (const cv::Size size = slide.info().size();
            isWholeSlide(slide.path()) || (options.mpp && std::max(size.width, size.height) > Model::maxWindowPx)) {
            return embedSlide(slide, encoder, options, job);
        }
    }
    return embedImages(paths, encoder, options, job);
}

} // namespace histolens
