#include "core/detect/score_maps.h"

#include "core/job/parallel.h"

#include <opencv2/imgproc.hpp>
#include <set>

namespace histolens {
namespace {

cv::Rect grown(cv::Rect cells, int margin)
{
    return cells - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
}

/// A Gaussian mean over the analysed cells alone, so that glass and gaps do not dilute a lesion beside them.
cv::Mat1f smoothBlock(const Heatmap& raw, int block, double sigma, int radius)
{
    if (raw.block(block).empty() || radius == 0) {
        return raw.block(block);
    }
    const cv::Rect place = raw.grid().blockCells(block);
    const cv::Rect inner({radius, radius}, place.size());
    const cv::Mat kernel = cv::getGaussianKernel(2 * radius + 1, sigma, CV_32F);
    const auto blur = [&](const cv::Mat1f& values) {
        cv::Mat1f blurred;
        cv::sepFilter2D(values(inner), blurred, CV_32F, kernel, kernel); // reads around `inner` too
        return blurred;
    };
    cv::Mat1f logits = raw.read(grown(place, radius));
    const cv::Mat1b gaps = ~analysedCells(logits);
    if (!cv::hasNonZero(gaps)) {
        return blur(logits);
    }
    cv::Mat1f weights(logits.size(), 1);
    weights.setTo(0, gaps);
    logits.setTo(0, gaps);
    cv::Mat1f smoothed = blur(logits) / blur(weights);
    raw.block(block).copyTo(smoothed, gaps(inner));
    return smoothed;
}

} // namespace

void ScoreMaps::update(const Heatmap& scanned, const ScanArea& area, double smoothingUm, int threads)
{
    const HeatmapGrid& grid = area.grid;
    if (grid != m_scanned.grid() || area.edits != m_edits || smoothingUm != m_smoothingUm) {
        m_scanned = {};
        m_edits = area.edits;
        m_smoothingUm = smoothingUm;
        m_raw = m_smoothed = Heatmap(grid);
        m_coverage.assign(m_raw.blockCount(), {});
    }
    const std::vector<int> changed = scanned.blocksChangedSince(m_scanned);
    m_scanned = scanned;

    const double sigma = smoothingUm / grid.cellUm;
    const int radius = cvCeil(3 * sigma);
    std::set<int> affected;
    for (const int block : changed) {
        restrictBlock(block, area);
        const std::vector<int> near = grid.blocksOver(grown(grid.blockCells(block), radius));
        affected.insert(near.begin(), near.end());
    }
    const std::vector<int> blocks(affected.begin(), affected.end());
    parallelFor(blocks.size(), threads,
                [&](std::size_t i) { m_smoothed.setBlock(blocks[i], smoothBlock(m_raw, blocks[i], sigma, radius)); });
}

void ScoreMaps::restrictBlock(int block, const ScanArea& area)
{
    const cv::Mat1b covered = area.cellsOf(block);
    const int cells = cv::countNonZero(covered);
    cv::Mat1f logits;
    int analysed = 0;
    int unreadable = 0;
    if (cells > 0 && !m_scanned.block(block).empty()) {
        logits = cv::Mat1f(covered.size(), Heatmap::notAnalysed);
        m_scanned.block(block).copyTo(logits, covered);
        analysed = cv::countNonZero(analysedCells(logits));
        unreadable = cv::countNonZero(unreadableCells(logits));
    }
    m_raw.setBlock(block, logits);
    const double mm2 = area.grid.cellMm2();
    m_coverage[block] = {.analysedMm2 = analysed * mm2,
                         .unreadableMm2 = unreadable * mm2,
                         .pendingMm2 = (cells - analysed - unreadable) * mm2};
}

Coverage ScoreMaps::coverage() const
{
    Coverage total;
    for (const Coverage& block : m_coverage) {
        total.analysedMm2 += block.analysedMm2;
        total.unreadableMm2 += block.unreadableMm2;
        total.pendingMm2 += block.pendingMm2;
    }
    return total;
}

} // namespace histolens
