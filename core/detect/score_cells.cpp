#include "core/detect/score_cells.h"

#include "core/engine/class_scores.h"
#include "core/engine/image_windows.h"

namespace histolens {

namespace {

/// The engine prepares itself for each size of image, so sizes come in steps of this many cells.
constexpr int sizeStep = 16;

ScoredCells inOnePass(const CellScorer& scorer, const BlockPart& part)
{
    const Model& model = scorer.engine.model();
    const cv::Size size = (part.cells.size() + cv::Size(sizeStep - 1, sizeStep - 1)) / sizeStep * sizeStep;
    constexpr int side = HeatmapGrid::blockSide;
    ScoredCells scored{
        .cells = {{std::min(part.cells.x, side - size.width), std::min(part.cells.y, side - size.height)}, size}};
    const Region region = readWindowsBox(scorer.slide, scorer.grid, model,
                                         scored.cells + scorer.grid.blockCells(part.block).tl(), scorer.stop);
    const cv::Mat1d shares = probabilities(scorer.engine.onePass(region.pixels).clone().reshape(1, size.area()));
    for (const int index : model.mappedClasses()) {
        cv::Mat1f& logits = scored.logits.emplace_back(logOdds(shares, index).reshape(1, size.height));
        for (const cv::Rect& lost : region.unreadable) {
            const auto firstWindow = [&](int pixel) {
                return cvFloor(static_cast<double>(pixel - model.windowPx) / model.stridePx) + 1;
            };
            const cv::Rect touched(
                cv::Point(firstWindow(lost.x), firstWindow(lost.y)),
                cv::Point((lost.br().x - 1) / model.stridePx + 1, (lost.br().y - 1) / model.stridePx + 1));
            logits(touched & cv::Rect({}, size)) = Heatmap::unreadable;
        }
    }
    return scored;
}

ScoredCells byWindows(const CellScorer& scorer, const BlockPart& part, const cv::Mat1b& wanted, int spacing,
                      int orientations)
{
    const Model& model = scorer.engine.model();
    const cv::Point corner = scorer.grid.blockCells(part.block).tl() + part.cells.tl();
    const cv::Rect whole({}, part.cells.size());
    const cv::Point toMiddle(spacing / 2, spacing / 2);
    const auto squareAround = [&](cv::Point cell) {
        return cv::Rect(cell - corner - toMiddle, cv::Size(spacing, spacing)) & whole;
    };
    std::vector<cv::Point> cells;
    for (int y = 0; y < whole.height; y += spacing) {
        for (int x = 0; x < whole.width; x += spacing) {
            if (const cv::Point cell = corner + toMiddle + cv::Point(x, y);
                cv::hasNonZero(wanted(part.cells)(squareAround(cell)))) {
                cells.push_back(cell);
            }
        }
    }
    const Windows windows = readWindows(scorer.slide, scorer.grid, model, cells, scorer.stop);
    const cv::Mat1d shares = scoreWindows(scorer.engine, windows.pixels, orientations, scorer.stop);
    ScoredCells scored{.cells = part.cells};
    for (const int index : model.mappedClasses()) {
        cv::Mat1f& logits = scored.logits.emplace_back(whole.size(), Heatmap::unreadable);
        const cv::Mat1f odds = logOdds(shares, index);
        for (int row = 0; row < odds.rows; ++row) {
            logits(squareAround(windows.cells[row])) = odds(row);
        }
    }
    return scored;
}

} // namespace

ScoredCells CellScorer::score(const BlockPart& part, const cv::Mat1b& wanted) const
{
    return engine.model().scansInOnePass() ? inOnePass(*this, part)
                                           : byWindows(*this, part, wanted, 1, engine.model().orientations);
}

ScoredCells CellScorer::draft(const BlockPart& part, const cv::Mat1b& wanted, int spacing) const
{
    return byWindows(*this, part, wanted, spacing, 1);
}

} // namespace histolens
