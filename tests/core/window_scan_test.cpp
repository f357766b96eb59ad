#include "core/base/files.h"
#include "core/base/hdf5.h"
#include "core/base/logit.h"
#include "core/base/table.h"
#include "core/detect/scan.h"
#include "core/detect/scan_plan.h"
#include "core/engine/class_scores.h"
#include "core/image/image_file.h"
#include "core/workspace/stored_scan.h"
#include "tests/support/fixtures.h"

using namespace histolens;
using namespace histolens::test;

namespace {

QString markedSlide()
{
    Pixels image = tissueOnGlass({2000, 1200}, {192, 192, 1536, 768});
    addMarker(image, {1248, 480}, 96);
    return writeSlide("marked.tif", image, 0.5);
}

class WindowScanTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void eachCellIsItsWindowAveragedOverEightOrientations()
    {
        const Pixels image = texture({1700, 120});
        writeImage(scratch("strip.png"), viewAsImage(image));
        const Slide slide(scratch("strip.png"));
        const Model model = loadModel(fixture("models/wsinfer_resnet"), {.stridePx = 12, .orientations = 8});
        const Engine engine(model, Precision::Float32);
        const ScanArea area = planScan(slide, Mpp::square(1), model, 0, {});
        const ClassMaps maps = scan(slide, area, engine, emptyMaps(area.grid, model), 0, {});
        for (int column = 122; column < 134; ++column) { // across parts and blocks
            const Level0Point centre = area.grid.centreOf({column, 4});
            Pixels window = image({cvRound(centre.x) - 24, cvRound(centre.y) - 24, 48, 48}).clone();
            cv::Mat1d mean = cv::Mat1d::zeros(1, 3);
            for (int orientation = 0; orientation < 8; ++orientation) {
                orientation == 4 ? cv::flip(window.clone(), window, 0)
                                 : cv::rotate(window.clone(), window, cv::ROTATE_90_CLOCKWISE);
                mean += probabilities(engine.logits(std::array{window})) / 8;
            }
            for (const auto& [map, index] : std::views::zip(maps, model.mappedClasses())) {
                COMPARE_NEAR(scoreOf(map.logitAt(centre)), mean(index), 1e-5);
            }
        }
    }

    static void aFineScanLooksFirstAndThenStartsAtTheMarker()
    {
        const Slide slide(markedSlide());
        Model model = greenClassifier();
        model.stridePx = 12;
        const ScanArea area = planScan(slide, slide.info().mpp, model, 0, {});
        const Level0Point marker{.x = 1248, .y = 480};
        Heatmap draft;
        std::optional<std::pair<Heatmap, Heatmap>> atFirst;
        const ScanHooks hooks{
            .onBlock = [&](int, const ClassMaps& maps) { atFirst = atFirst.value_or(std::pair(draft, maps.front())); },
            .onDraft = [&](int, const ClassMaps& maps) { draft = maps.front(); }};
        const ClassMaps done =
            scan(slide, area, Engine(model, Precision::Float32), emptyMaps(area.grid, model), 1, {}, hooks);
        const auto [look, first] = atFirst.value_or(std::pair<Heatmap, Heatmap>());
        QVERIFY(!cv::hasNonZero(area.cellsLacking(look, 0)));
        QCOMPARE_GT(look.logitAt(marker), 0);
        QVERIFY(std::isnan(first.logitAt({.x = 300, .y = 300})));
        QCOMPARE_GT(cv::countNonZero(first.block(0) > 0), 0);
        QCOMPARE(done.front().logitAt({.x = 300, .y = 300}), draft.logitAt({.x = 300, .y = 300}));
    }

    static void aStoredScanKeepsEveryClassApartFromOtherSettings()
    {
        const Slide slide(markedSlide());
        Model model = greenClassifier();
        const ScanArea area = planScan(slide, slide.info().mpp, model, 0, {});
        const auto load = [&] { return StoredScan(scratch("stored"), area.grid, model, Precision::Auto); };
        load().complete(slide, area, model, 0, {}, {});
        const ClassMaps maps = load().maps();
        COMPARE_NEAR(maps.at(1).logitAt({.x = 300, .y = 300}), 3 - std::log(1 + std::numbers::e), 0.05);
        model.orientations = 8;
        QVERIFY(load().maps().front().block(0).empty());
    }

    static void detectWritesEachClassAndWsInfersTable()
    {
        saveModel(scratch("green.safetensors"), greenClassifier());
        const QJsonValue summary = jsonOf(runProgram(
            {"detect", markedSlide(), "--model", "green.safetensors", "--out", "all", "--json"}))["slides"][0];
        QCOMPARE(summary["candidates"], 1);
        COMPARE_NEAR(summary["analysed_mm2"].toDouble(), 0.768 * 0.384, 1e-9); // and no window of bare glass
        COMPARE_NEAR(summary["classes"][1]["area_mm2"].toDouble(), 4 * 0.048 * 0.048, 1e-9);
        for (const char* name : {"classes.tif", "heatmap.tif", "heatmap-2-fat.tif"}) {
            QVERIFY2(QFile::exists(scratch("all/marked/") + name), name);
        }
        const Table table(scratch("all/marked/windows.csv"),
                          {"minx", "miny", "width", "height", "prob_stroma", "prob_tumor", "prob_fat"});
        QStringList hot;
        for (qsizetype row = 0; row < table.rowCount(); ++row) {
            if (table.number(row, "prob_tumor", 0, 1) > 0.5) {
                hot.append(table.fields(row).first(4).join(' '));
            }
        }
        QCOMPARE(hot, (QStringList{"1152 384 96 96", "1248 384 96 96", "1152 480 96 96", "1248 480 96 96"}));

        const QJsonValue part = jsonOf(runProgram({"detect", markedSlide(), "--model", "green.safetensors", "--region",
                                                   "192,192,480,288", "--out", "part", "--json"}))["slides"][0];
        COMPARE_NEAR(part["analysed_mm2"].toDouble(), 15 * 0.048 * 0.048, 1e-9);
        QCOMPARE(part["candidates"], 0);
    }

    static void int8DoesNotClipWhatItsSamplesLacked()
    {
        Pixels marker = texture({48, 48});
        addMarker(marker, {24, 24}, 24);
        const Engine engine(greenClassifier(), Precision::Auto, std::array{texture({48, 48}, 1), texture({48, 48}, 2)});
        QCOMPARE(engine.precision(), Precision::Int8);
        QCOMPARE_GT(probabilities(engine.logits(std::array{texture({48, 48}), marker}))(1, 1), 0.99);
    }

    static void aModelWithoutATumourClassGivesNoCandidates()
    {
        const QStringList detect{"detect", markedSlide(), "--model", fixture("models/timm_plain"),
                                 "--out",  "none",        "--json"};
        VERIFY_CONTAINS(runProgram(detect).errors, "--model-mpp");
        const Run run = runProgram(detect + QStringList{"--model-mpp", "2"});
        VERIFY_CONTAINS(run.errors, "--positive");
        QVERIFY(jsonOf(run)["slides"][0]["candidates"].isNull());
        QVERIFY(QFile::exists(scratch("none/marked/classes.tif")) &&
                !QFile::exists(scratch("none/marked/detections.csv")));
    }

    static void embedWritesTridentsLayout()
    {
        const QString slide = markedSlide();
        corruptTile(slide, {1, 1});
        const Run run = runProgram({"embed", slide, "--model", fixture("models/hf_dinov2"), "--model-mpp", "0.5",
                                    "--pool", "cls", "--precision", "float32", "--out", "slide.h5"});
        VERIFY_CONTAINS(run.errors, "are unreadable");
        const HighFive::File file(scratch("slide.h5").toStdString());
        const auto features = file.getDataSet("features").read<std::vector<std::vector<float>>>();
        const auto corners = file.getDataSet("coords").read<std::vector<std::array<int, 2>>>();
        QCOMPARE(features.size(), corners.size());
        QCOMPARE(file.getDataSet("coords").getAttribute("patch_size_level0").read<int>(), 48);
        QCOMPARE(file.getDataSet("coords").getAttribute("target_magnification").read<int>(), 20);
        QVERIFY(std::ranges::contains(corners, std::array{1680, 912}) &&
                !std::ranges::contains(corners, std::array{288, 288}));
        const Engine engine(loadEncoder(fixture("models/hf_dinov2"), {}, nn::Pool::ClassToken), Precision::Float32);
        for (const std::size_t row : {0UL, 200UL, corners.size() - 1}) {
            const Pixels tile =
                Slide(slide)
                    .read({.x = 1.0 * corners[row][0], .y = 1.0 * corners[row][1], .width = 48, .height = 48}, {48, 48})
                    .pixels;
            QCOMPARE_LE(largestDifference(engine.features(std::array{tile}), cv::Mat1f(features[row])), 1e-5);
        }
    }

    static void embedKeepsTheOrderOfImagesAndNamesABadOne()
    {
        for (int index = 0; index < 40; ++index) {
            writeImage(scratch(QString("tiles/%1.png").arg(100 + index)), viewAsImage(texture({70, 60}, index % 20)));
        }
        writeFile(scratch("tiles/0.png"), "not an image");
        const Run run =
            runProgram({"embed", "tiles", "--model", fixture("models/wsinfer_resnet"), "--out", "tiles.h5"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, "0.png");
        const HighFive::File file(scratch("tiles.h5").toStdString());
        const auto features = file.getDataSet("features").read<std::vector<std::vector<float>>>();
        QCOMPARE(file.getDataSet("paths").read<std::vector<std::string>>().at(27), "tiles/127.png");
        QCOMPARE_LE(cv::norm(features.at(27), features.at(7)), 1e-4);
        QCOMPARE_GT(cv::norm(features.at(27), features.at(8)), 1e-3);
    }
};

} // namespace

QTEST_GUILESS_MAIN(WindowScanTest)
#include "window_scan_test.moc"
