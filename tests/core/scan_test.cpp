#include "core/detect/findings.h"
#include "core/detect/scan.h"
#include "core/detect/scan_plan.h"
#include "core/detect/score_maps.h"
#include "core/image/image_file.h"
#include "core/workspace/stored_scan.h"
#include "tests/support/fixtures.h"

using namespace histolens;
using namespace histolens::test;

namespace {

Heatmap scanWhole(const Slide& slide, const ScanArea& area, const Model& model, const ScanHooks& hooks = {})
{
    return scan(slide, area, Engine(model, Precision::Float32), emptyMaps(area.grid, model), hooks.focus ? 1 : 0, {},
                hooks)
        .front();
}

class ScanTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void blocksEqualTheSlidingWindowAcrossTheirEdges()
    {
        const Pixels image = texture({1300, 1200});
        writeImage(scratch("edges.png"), viewAsImage(image));
        const Slide slide(scratch("edges.png"));
        const Model model = loadModel();
        const Heatmap map = scanWhole(slide, planScan(slide, Mpp::square(model.mpp), model, 0, {}), model);
        const Engine engine(model, Precision::Float32);
        for (int y = 125; y < 131; ++y) {
            for (int x = 125; x < 131; ++x) {
                const Level0Point centre = map.grid().centreOf({x, y});
                const Pixels window = image(cv::Rect(cvRound(centre.x) - 48, cvRound(centre.y) - 48, 96, 96));
                COMPARE_NEAR(map.logitAt(centre), tumourLogits(engine, window)(0, 0), 1e-4);
            }
        }
    }

    static void aMarkerInTheFarCornerLandsOnItsCell_data()
    {
        QTest::addColumn<double>("mpp");
        QTest::newRow("the model's scale") << 1.0;
        QTest::newRow("a stored level") << 0.25;
        QTest::newRow("nearly a stored level") << 0.2517;
        QTest::newRow("between levels") << 0.371;
        QTest::newRow("coarser") << 1.43;
    }

    static void aMarkerInTheFarCornerLandsOnItsCell()
    {
        QFETCH(const double, mpp);
        const cv::Size size(9001, 2503);
        const cv::Point marker(size.width - cvRound(110 / mpp), size.height - cvRound(90 / mpp));
        Pixels image = tissueOnGlass(size, {8000, 1500, 1001, 1003});
        addMarker(image, marker, cvRound(24 / mpp));
        const Slide slide(writeSlide("corner.tif", image, mpp));
        const Model model = markerModel();
        const Heatmap map = scanWhole(slide, planScan(slide, slide.info().mpp, model, 0, {}), model);
        const Findings findings = findFindings(map, 0.5, defaultNmsRadiusUm);
        QCOMPARE(findings.points.size(), 1U);
        const cv::Point2d found = map.grid().toCells(findings.points.front().place);
        const cv::Point2d drawn = map.grid().toCells({.x = 1.0 * marker.x, .y = 1.0 * marker.y});
        // A cell's centre is half a cell at most from anything in it; JPEG adds a little.
        COMPARE_NEAR(found.x, drawn.x, 0.6);
        COMPARE_NEAR(found.y, drawn.y, 0.6);
    }

    static void glassAndCorruptTilesAreNeverNormal()
    {
        const QString path = writeSlide("holed.tif", tissueOnGlass({2048, 1024}, {0, 0, 1024, 1024}));
        corruptTile(path, {1, 1});
        const Slide slide(path);
        const ScanArea area = planScan(slide, slide.info().mpp, markerModel(), 0, {});
        ScoreMaps maps;
        maps.update(scanWhole(slide, area, markerModel()), area, 60, 0);
        QCOMPARE(maps.smoothed().logitAt({.x = 380, .y = 380}), Heatmap::unreadable);
        QVERIFY(std::isnan(maps.smoothed().logitAt({.x = 1800, .y = 500})));
        COMPARE_NEAR(maps.smoothed().logitAt({.x = 580, .y = 380}), -4, 0.01);
        COMPARE_NEAR(maps.coverage().unreadableMm2, 0.352 * 0.352, 0.01);
    }

    static void scansFromTheFocusOutwards()
    {
        const Slide slide(writeSlide("long.tif", texture({4096, 256})));
        std::vector<int> order;
        scanWhole(slide, planScan(slide, slide.info().mpp, markerModel(), 0, {}), markerModel(),
                  {.focus = [] { return Level0Point{.x = 2700, .y = 100}; },
                   .onBlock = [&](int block, const ClassMaps&) { order.push_back(block); }});
        QCOMPARE(order, (std::vector{2, 3, 1, 0}));
    }

    static void anInterruptedScanGoesOnWhereItStopped()
    {
        const Slide slide(writeSlide("resume.tif", texture({4096, 512})));
        const Model model = loadModel(fixture("tiny.safetensors"));
        const ScanArea area = planScan(slide, slide.info().mpp, model, 0, {});
        const auto load = [&] { return StoredScan(scratch("stored"), area.grid, model, Precision::Float32); };
        int blocks = 0;
        const auto countBlock = [&] {
            ++blocks;
            return Level0Point();
        };
        const std::stop_source stop;
        const auto stopAtHalf = [&](const Progress& progress) {
            if (progress.fraction >= 0.5) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            load().complete(slide, area, model, 1, {.stop = stop.get_token(), .onProgress = stopAtHalf}, countBlock));
        // As if the power had failed while the second block was written.
        QVERIFY(QFile::resize(
            QDir(scratch("stored")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot).first().filePath() + "/1", 1000));
        blocks = 0;
        load().complete(slide, area, model, 1, {}, countBlock);
        QCOMPARE(blocks, 3);
        const cv::Rect all({}, area.grid.size);
        QCOMPARE(largestDifference(load().maps().front().read(all), scanWhole(slide, area, model).read(all)), 0);
    }

    static void refusesSlidesOnWhichScoresMeanNothing()
    {
        const auto refusal = [](const Pixels& image, double mpp) {
            const Slide slide(writeSlide("refused.tif", image, mpp));
            return errorOf([&] { planScan(slide, slide.info().mpp, markerModel(), 0, {}); });
        };
        Pixels dark(600, 600, rgb(3, 3, 8));
        dark(cv::Rect(200, 200, 150, 150)) = rgb(20, 40, 220);
        VERIFY_CONTAINS(refusal(texture({600, 600}), 0), "refused.tif: it states no believable scale");
        VERIFY_CONTAINS(refusal(texture({600, 600}), 8), "too coarse");
        VERIFY_CONTAINS(refusal(dark, 1), "fluorescence");
        QCOMPARE(refusal(texture({600, 600}), 1), "");
    }
};

} // namespace

QTEST_GUILESS_MAIN(ScanTest)
#include "scan_test.moc"
