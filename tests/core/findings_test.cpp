#include "core/base/logit.h"
#include "core/detect/findings.h"
#include "core/detect/outline.h"
#include "core/detect/score_maps.h"
#include "core/evaluate/roc.h"
#include "core/render/max_pyramid.h"
#include "tests/support/fixtures.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>
#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

/// Cells of 10 µm, which are 10 pixels.
Heatmap mapOf(const cv::Mat1f& logits)
{
    Heatmap map({.step = {10, 10}, .size = logits.size(), .cellUm = 10});
    cv::Mat1f padded;
    cv::copyMakeBorder(logits, padded, 0, HeatmapGrid::blockSide, 0, HeatmapGrid::blockSide, cv::BORDER_CONSTANT,
                       Heatmap::notAnalysed);
    for (int block = 0; block < map.blockCount(); ++block) {
        map.setBlock(block, padded(map.grid().blockCells(block)).clone());
    }
    return map;
}

cv::Mat1f noise(cv::Size size, int seed)
{
    cv::Mat1f logits(size);
    cv::RNG(seed).fill(logits, cv::RNG::NORMAL, -3, 1.5);
    return logits;
}

/// The paper's procedure, word for word.
std::vector<Level0Point> suppressSlowly(cv::Mat1f logits, double radiusCells)
{
    std::vector<Level0Point> points;
    while (true) {
        double peak = 0;
        cv::Point at;
        cv::minMaxLoc(logits, nullptr, &peak, nullptr, &at);
        if (peak < 0) {
            return points;
        }
        points.push_back({.x = 10.0 * at.x + 5, .y = 10.0 * at.y + 5});
        for (auto cell = logits.begin(); cell != logits.end(); ++cell) {
            *cell = cv::norm(cell.pos() - at) <= radiusCells ? -100 : *cell;
        }
    }
}

class FindingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void pointsFollowThePapersProcedure()
    {
        QVERIFY(rc::check([] {
            const cv::Mat1f logits = noise({140, 24}, *rc::gen::inRange(1, 100000));
            const double radiusUm = *rc::gen::inRange(20, 300) + 0.5;
            std::vector<Level0Point> points;
            for (const Detection& point : findFindings(mapOf(logits), 0.5, radiusUm).points) {
                points.push_back(point.place);
            }
            RC_ASSERT(points == suppressSlowly(logits.clone(), radiusUm / 10));
        }));
    }

    static void measuresACandidateAcrossBlocks()
    {
        cv::Mat1f logits(200, 300, -5.F);
        logits(cv::Rect(100, 110, 80, 60)) = 2;
        logits(cv::Rect(120, 130, 10, 10)) = -5;
        logits(20, 20) = 9;
        const Findings findings = findFindings(mapOf(logits), 0.5, 200);
        QCOMPARE(findings.candidates.size(), 2U);
        const Candidate& large = findings.candidates.front();
        COMPARE_NEAR(large.areaMm2, 0.47, 1e-9);
        COMPARE_NEAR(large.lengthMm, 1.0, 0.02);
        QCOMPARE(large.outline.size(), 2U);
        COMPARE_NEAR(findings.slideScore, scoreOf(9) + 2 * 0.47 + 9e-4, 1e-5);
    }

    static void theSlideScoreGrowsWhereTheMaximumSaturates()
    {
        const auto findingsFor = [](int side) {
            cv::Mat1f logits(100, 100, -5.F);
            logits(cv::Rect(10, 10, side, side)) = 30;
            return findFindings(mapOf(logits), 0.5, 200);
        };
        QCOMPARE(findingsFor(10).maxScore, findingsFor(20).maxScore);
        QCOMPARE_GT(findingsFor(20).slideScore, findingsFor(10).slideScore + 0.5);
    }

    static void anOutlineHoldsItsRegion()
    {
        QVERIFY(rc::check([] {
            cv::Mat1f field = noise({30, 30}, *rc::gen::inRange(1, 100000));
            cv::GaussianBlur(field, field, {}, 1.5);
            cv::Mat1b region = field > -3;
            region(15, 15) = 255;
            cv::floodFill(region, {15, 15}, 1);
            region = region == 1;
            const Geometry outline = traceOutline(region);
            RC_ASSERT(outline.parts().size() == 1U);
            RC_ASSERT(std::abs(outline.area() - cv::countNonZero(region)) <= 3 + 0.15 * cv::countNonZero(region));
        }));
    }

    static void smoothingBlockByBlockEqualsSmoothingTheWhole()
    {
        const cv::Mat1f logits = noise({300, 200}, 1);
        const Heatmap whole = mapOf(logits);
        const ScanArea area{.grid = whole.grid(), .tissue = cv::Mat1b(100, 150, 255)};
        ScoreMaps maps;
        Heatmap growing(whole.grid());
        for (int block = 0; block < whole.blockCount(); ++block) {
            growing.setBlock(block, whole.block(block));
            maps.update(growing, area, 50, 1);
        }
        cv::Mat1f expected;
        cv::GaussianBlur(logits, expected, {31, 31}, 5);
        const cv::Rect inner(15, 15, 270, 170);
        QCOMPARE_LE(largestDifference(maps.smoothed().read(inner), expected(inner)), 1e-4);
        COMPARE_NEAR(maps.coverage().analysedMm2, 6.0, 1e-9);
    }

    static void oneCellShowsAtAnyZoomAndTurn()
    {
        QVERIFY(rc::check([] {
            const HeatmapGrid grid{.step = {32, 32}, .size = {3000, 2000}, .cellUm = 8};
            const cv::Point cell(*rc::gen::inRange(0, 3000), *rc::gen::inRange(0, 2000));
            MaxPyramid pyramid(grid);
            pyramid.setBlocks({grid.blockAt({cell.x / 128, cell.y / 128})}, [&](int) {
                cv::Mat1b bytes = cv::Mat1b::zeros(128, 128);
                bytes(cell.y % 128, cell.x % 128) = 200;
                return bytes;
            });
            const double zoom = 1 / (32.0 * *rc::gen::inRange(1, 100));
            const Level0Point at = grid.centreOf(cell);
            const QTransform toScreen = QTransform()
                                            .translate(20, 20)
                                            .rotate(*rc::gen::inRange(0, 360))
                                            .scale(zoom, zoom)
                                            .translate(-at.x, -at.y);
            const cv::Mat1b shown = pyramid.patch(toScreen.inverted(), {0, 0, 40, 40}).onScreen(true);
            RC_ASSERT(cv::norm(shown(cv::Rect(16, 16, 8, 8)), cv::NORM_INF) == 200);
        }));
    }

    static void aucIsTheShareOfPairsInOrder()
    {
        QVERIFY(rc::check([] {
            const auto scores = rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 9)));
            const std::vector<int> positives = *scores;
            const std::vector<int> negatives = *scores;
            std::vector<ScoredCase> cases;
            double inOrder = 0;
            for (const int positive : positives) {
                cases.push_back({.score = 1.0 * positive, .positive = true});
                for (const int negative : negatives) {
                    inOrder += static_cast<int>(positive > negative) + 0.5 * static_cast<int>(positive == negative);
                }
            }
            for (const int negative : negatives) {
                cases.push_back({.score = 1.0 * negative});
            }
            RC_ASSERT(std::abs(rocAuc(cases) - inOrder / static_cast<double>(positives.size() * negatives.size())) <
                      1e-12);
        }));
    }
};

} // namespace

QTEST_GUILESS_MAIN(FindingsTest)
#include "findings_test.moc"
