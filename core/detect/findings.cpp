#include "core/detect/findings.h"

#include "core/base/logit.h"
#include "core/detect/outline.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

struct HotCell {
    float logit = 0;
    cv::Point place;
};

struct HotCells {
    std::vector<HotCell> cells; ///< highest first
    cv::Rect extent;
    float maxLogit = Heatmap::unreadable;
};

HotCells findHotCells(const Heatmap& map, float threshold)
{
    HotCells hot;
    for (int block = 0; block < map.blockCount(); ++block) {
        const cv::Mat1f& logits = map.block(block);
        const cv::Point corner = map.grid().blockCells(block).tl();
        for (int y = 0; y < logits.rows; ++y) {
            const float* row = logits[y];
            for (int x = 0; x < logits.cols; ++x) {
                hot.maxLogit = row[x] > hot.maxLogit ? row[x] : hot.maxLogit;
                if (row[x] >= threshold) {
                    hot.cells.push_back({.logit = row[x], .place = corner + cv::Point(x, y)});
                    hot.extent |= cv::Rect(hot.cells.back().place, cv::Size(1, 1));
                }
            }
        }
    }
    std::ranges::stable_sort(hot.cells, std::greater(), &HotCell::logit);
    return hot;
}

Detection detectionAt(const HotCell& cell, const HeatmapGrid& grid)
{
    return {.score = scoreOf(cell.logit), .place = grid.centreOf(cell.place)};
}

std::vector<Detection> suppressNonMaxima(const HotCells& hot, const HeatmapGrid& grid, double radiusUm)
{
    const double radius = radiusUm / grid.cellUm;
    cv::Mat1b cleared = cv::Mat1b::zeros(hot.extent.size());
    std::vector<Detection> points;
    for (const HotCell& cell : hot.cells) {
        const cv::Point at = cell.place - hot.extent.tl();
        if (cleared(at) != 0) {
            continue;
        }
        points.push_back(detectionAt(cell, grid));
        for (int dy = -cvFloor(radius); dy <= cvFloor(radius); ++dy) {
            const int dx = cvFloor(std::sqrt(radius * radius - dy * dy));
            const cv::Rect row = cv::Rect(at.x - dx, at.y + dy, 2 * dx + 1, 1) & cv::Rect({}, cleared.size());
            std::fill_n(cleared.ptr(row.y, row.x), row.width, 1);
        }
    }
    return points;
}

std::vector<Candidate> findCandidates(const HotCells& hot, const HeatmapGrid& grid, float threshold)
{
    cv::Mat1b mask = cv::Mat1b::zeros(hot.extent.size());
    for (const HotCell& cell : hot.cells) {
        mask(cell.place - hot.extent.tl()) = 1;
    }
    cv::Mat1i labels;
    std::vector<Candidate> candidates(cv::connectedComponents(mask, labels, 4) - 1);
    std::vector<cv::Rect> boxes(candidates.size());
    for (const HotCell& cell : hot.cells) {
        const int index = labels(cell.place - hot.extent.tl()) - 1;
        Candidate& candidate = candidates[index];
        if (boxes[index].empty()) {
            candidate.peak = detectionAt(cell, grid);
        }
        boxes[index] |= cv::Rect(cell.place, cv::Size(1, 1));
        candidate.areaMm2 += grid.cellMm2();
        candidate.excess += (cell.logit - threshold) * grid.cellMm2();
    }
    for (int index = 0; index < std::ssize(candidates); ++index) {
        const Geometry outline = traceOutline(labels(boxes[index] - hot.extent.tl()) == index + 1);
        candidates[index].lengthMm = outline.longestExtent(Mpp::square(grid.cellUm)) / 1000;
        for (const auto& ring : outline.parts().front()) {
            std::ranges::transform(
                ring, std::back_inserter(candidates[index].outline.emplace_back()), [&](Level0Point corner) {
                    return grid.toSlide(cv::Point2d(corner.x, corner.y) + cv::Point2d(boxes[index].tl()));
                });
        }
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::excess);
    return candidates;
}

} // namespace

Findings findFindings(const Heatmap& map, double threshold, double nmsRadiusUm, double smoothingUm)
{
    const HotCells hot = findHotCells(map, logitOf(threshold));
    Findings findings{.maxScore = scoreOf(hot.maxLogit)};
    if (!hot.cells.empty()) {
        findings.points = suppressNonMaxima(hot, map.grid(), nmsRadiusUm);
        findings.candidates = findCandidates(hot, map.grid(), logitOf(threshold));
    }
    findings.slideScore = findings.maxScore;
    for (Candidate& candidate : findings.candidates) {
        // Measured on mosaics of validation patches (docs/benchmarks.md).
        candidate.marginUm = smoothingUm / 2;
        candidate.lengthMm += 2 * candidate.marginUm / 1000;
        findings.slideScore += candidate.excess;
    }
    return findings;
}

} // namespace histolens
