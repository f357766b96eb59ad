#include "core/review/leads.h"

#include "core/annotation/shape.h"
#include "core/base/logit.h"
#include "core/detect/outline.h"
#include "core/geometry/figure.h"

#include <opencv2/imgproc.hpp>

#include <ranges>

namespace histolens {

namespace {

using Kind = ReviewItem::Kind;

ReviewItem leadOf(Kind kind, const Geometry& outline, Level0Point peak, double weight, Mpp mpp)
{
    return {.id = newShapeId(),
            .kind = kind,
            .outline = outline,
            .claim = outline,
            .peak = peak,
            .weight = weight,
            .sizeMm = extentMm(outline, mpp)};
}

/// `mask` covers `cells`, with one or several of them to a pixel.
Geometry outlineOf(const cv::Mat1b& mask, const cv::Rect& cells, const HeatmapGrid& grid)
{
    const Level0Rect box = grid.toSlide(cells);
    return tidied(traceOutline(mask).mapped({box.width / mask.cols, 0, 0, box.height / mask.rows, box.x, box.y}));
}

/// The highest cell of each small square of the map, if it is below `ceiling`; highest first.
std::vector<std::pair<float, cv::Point>> peaksBelow(const Heatmap& map, float ceiling)
{
    constexpr int side = 32;
    std::vector<std::pair<float, cv::Point>> peaks;
    for (int block = 0; block < map.blockCount(); ++block) {
        const cv::Mat1f& logits = map.block(block);
        for (const auto [row, column] : std::views::cartesian_product(std::views::iota(0, logits.rows / side),
                                                                      std::views::iota(0, logits.cols / side))) {
            const cv::Rect square(column * side, row * side, side, side);
            std::pair<float, cv::Point> best(Heatmap::unreadable, {});
            for (int y = square.y; y < square.y + side; ++y) {
                for (int x = square.x; x < square.x + side; ++x) {
                    best = logits(y, x) > best.first ? std::pair(logits(y, x), cv::Point(x, y)) : best;
                }
            }
            if (std::isfinite(best.first) && best.first < ceiling) {
                peaks.emplace_back(best.first, best.second + map.grid().blockCells(block).tl());
            }
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), &std::pair<float, cv::Point>::first);
    return peaks;
}

void addNearMisses(ReviewItems& items, const Heatmap& map, double threshold, Mpp mpp)
{
    constexpr double apartUm = 250;
    constexpr float outlineDrop = 0.3F; // in logits
    const HeatmapGrid& grid = map.grid();
    const int reach = cvCeil(apartUm / grid.cellUm);
    for (int wanted = 5; const auto& [logit, cell] : peaksBelow(map, logitOf(threshold))) {
        const Level0Rect around = Level0Rect::around(grid.centreOf(cell), apartUm / mpp.mean());
        if (std::ranges::any_of(items, [&](const ReviewItem& one) { return one.outline.outlineMeets(around); })) {
            continue;
        }
        const cv::Rect cells(cell - cv::Point(reach, reach), cv::Size(2 * reach + 1, 2 * reach + 1));
        cv::Mat1i labels;
        cv::connectedComponents(map.read(cells) >= logit - outlineDrop, labels, 4);
        items.push_back(leadOf(Kind::BelowThreshold, outlineOf(labels == labels(reach, reach), cells, grid),
                               grid.centreOf(cell), logit, mpp));
        items.back().score = scoreOf(logit);
        if (--wanted == 0) {
            return;
        }
    }
}

/// Adds the regions of the cells that `cellsOf` marks in each block, and returns their area.
double addGaps(ReviewItems& items, Kind kind, const HeatmapGrid& grid, Mpp mpp,
               const std::function<cv::Mat1b(int)>& cellsOf)
{
    constexpr int unit = 8;
    constexpr int side = HeatmapGrid::blockSide / unit;
    cv::Mat1b coarse = cv::Mat1b::zeros(grid.blocks() * side);
    double areaMm2 = 0;
    for (int block = 0; block < grid.blocks().area(); ++block) {
        if (const cv::Mat1b cells = cellsOf(block); !cells.empty() && cv::hasNonZero(cells)) {
            areaMm2 += cv::countNonZero(cells) * grid.cellMm2();
            cv::resize(cells, coarse({grid.blockPlace(block) * side, cv::Size(side, side)}), {side, side}, 0, 0,
                       cv::INTER_AREA);
        }
    }
    cv::Mat1i labels;
    cv::Mat1i facts;
    cv::Mat centres;
    const int count = cv::connectedComponentsWithStats(coarse, labels, facts, centres, 4);
    for (int label = 1; label < count; ++label) {
        const cv::Rect box(facts(label, cv::CC_STAT_LEFT), facts(label, cv::CC_STAT_TOP),
                           facts(label, cv::CC_STAT_WIDTH), facts(label, cv::CC_STAT_HEIGHT));
        const Geometry outline = outlineOf(labels(box) == label, {box.tl() * unit, box.size() * unit}, grid);
        items.push_back(leadOf(kind, outline, outline.box().centre(), outline.area(), mpp));
    }
    return areaMm2;
}

bool isDealtWith(const ReviewItem& lead, const ReviewItems& decisions, double slack)
{
    std::vector<Geometry> claims;
    for (const ReviewItem& decision : decisions) {
        if (decision.claim == lead.outline) {
            return true;
        }
        if (decision.claim.box().meets(lead.outline.box())) {
            claims.push_back(decision.claim);
        }
    }
    return !claims.empty() && Figure(lead.outline).without(Figure::unionOf(claims).grown(slack)).area() == 0;
}

} // namespace

ReviewItems candidateLeads(const std::vector<Candidate>& candidates, Mpp mpp)
{
    ReviewItems items;
    for (const Candidate& candidate : candidates) {
        const Figure outline =
            Figure(tidied(Form::Polygon, {candidate.outline})).grown(candidate.marginUm / mpp.mean());
        items.push_back(leadOf(Kind::Candidate, tidied(outline.simplified(0.5 / mpp.mean()).toGeometry()),
                               candidate.peak.place, candidate.excess, mpp));
        items.back().score = candidate.peak.score;
    }
    return items;
}

void addLastLeads(Leads& leads, const Heatmap& smoothed, const ScanArea& area, double threshold, Mpp mpp)
{
    addNearMisses(leads.items, smoothed, threshold, mpp);
    ScanArea tissue = area;
    std::erase_if(tissue.edits, [](const AreaEdit& edit) { return !edit.include; });
    leads.unreadableMm2 = addGaps(leads.items, Kind::Unreadable, area.grid, mpp, [&](int block) {
        return smoothed.block(block).empty() ? cv::Mat1b() : unreadableCells(smoothed.block(block));
    });
    leads.unanalysedMm2 = addGaps(leads.items, Kind::Unanalysed, area.grid, mpp, [&](int block) {
        cv::Mat1b cells = tissue.cellsLacking(smoothed, block);
        return smoothed.block(block).empty() ? cells : cv::Mat1b(cells & ~unreadableCells(smoothed.block(block)));
    });
}

ReviewItems listItems(const ReviewItems& leads, const SlideReview& review, std::optional<Mpp> mpp)
{
    // About one cell of the map, by which an outline moves when a scan is repeated on another processor.
    constexpr double slackUm = 10;
    ReviewItems items = review.decisions;
    for (const ReviewItem& lead : leads) {
        if (lead.isGap() || !isDealtWith(lead, review.decisions, mpp ? slackUm / mpp->mean() : 0)) {
            items.push_back(lead);
            items.back().id = review.find(lead.id) != nullptr ? newShapeId() : lead.id;
        }
    }
    std::ranges::stable_sort(items, {}, [](const ReviewItem& one) { return std::pair(one.kind, -one.weight); });
    return items;
}

int keepPlaces(ReviewItems& fresh, const ReviewItems& shown, int current)
{
    auto placed = fresh.begin();
    int position = -1;
    for (const ReviewItem& earlier : shown | std::views::take(current + 1)) {
        auto found = std::ranges::find(fresh, earlier.id, &ReviewItem::id);
        if (found == fresh.end()) {
            found = std::ranges::find_if(fresh, [&](const ReviewItem& one) {
                return one.kind == earlier.kind && (one.peak == earlier.peak || one.outline.contains(earlier.peak) ||
                                                    earlier.outline.contains(one.peak));
            });
        }
        if (found == fresh.end()) {
            position = static_cast<int>(placed - fresh.begin());
        } else if (found < placed) {
            position = static_cast<int>(found - fresh.begin());
        } else {
            std::rotate(placed, found, found + 1);
            position = static_cast<int>(placed++ - fresh.begin());
        }
    }
    return std::min(position, static_cast<int>(fresh.size()) - 1);
}

} // namespace histolens
