#include "core/base/files.h"
#include "core/base/hdf5.h"
#include "core/base/json_file.h"
#include "core/base/table.h"
#include "core/embed/affinities.h"
#include "core/embed/attention.h"
#include "core/embed/clusters.h"
#include "core/embed/repulsion.h"
#include "core/embed/similarity.h"
#include "core/embed/tsne.h"
#include "core/image/image_file.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include <QJsonArray>

using namespace histolens;
using namespace histolens::test;

namespace {

/// Row i lies in blob i % 5.
cv::Mat1f blobs(int count, int width = 12)
{
    cv::Mat1f rows(count, width);
    cv::RNG(1).fill(rows, cv::RNG::NORMAL, 100, 1);
    for (int row = 0; row < count; ++row) {
        rows(row, row % 5) += 12;
    }
    return rows;
}

Run tsneOf(const cv::Mat1f& rows)
{
    HighFive::File(scratch("rows.h5").toStdString(), HighFive::File::Truncate)
        .createDataSet<float>("features", HighFive::DataSpace(rows.rows, rows.cols))
        .write_raw(rows[0]);
    return runProgram({"tsne", "rows.h5", "--out", "map.csv"});
}

class ExploringTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void attentionLeavesOutRegistersAndMatchesTransformers()
    {
        // The oracle's second query is token 9: after the class token and three registers, the sixth patch.
        const QJsonArray expected =
            readJsonFile(fixture("models/expected.json"), 1).value("hf_dinov2_registers")["attention"].toArray();
        writeImage(scratch("tile.png"), viewAsImage(readImage(fixture("texture.png"))({0, 0, 48, 48})));
        for (int row = 2; const QStringList& query : {QStringList(), {"--query", "45,3"}}) {
            QCOMPARE(runProgram(QStringList{"attention", "tile.png", "--model", fixture("models/hf_dinov2_registers"),
                                            "--head", "1", "--out", "seen.png"} +
                                query)
                         .status,
                     0);
            const QJsonValue weights = readJsonFile(scratch("seen.json"), 1).value("tiles")[0]["weights"];
            for (int patch = 0; patch < 36; ++patch) {
                COMPARE_NEAR(weights[patch / 6][patch % 6].toDouble(), expected[40 * row + 4 + patch].toDouble(), 1e-5);
            }
            ++row;
        }
        QCOMPARE(readImage(scratch("seen.png")).size(), cv::Size(48, 48));
    }

    static void rolloutIsTheProductOfTheLayers()
    {
        const Engine engine(loadEncoder(fixture("models/timm_plain")), Precision::Float32);
        const Pixels window = texture({48, 48});
        cv::Mat1f product = cv::Mat1f::eye(37, 37);
        for (const cv::Mat1f& layer : engine.attention(window)) {
            product = ((layer.rowRange(0, 37) + layer.rowRange(37, 74)) / 4 + cv::Mat1f::eye(37, 37) / 2) * product;
        }
        const cv::Mat1f rolled =
            TileAttention(engine, window, {.width = 48, .height = 48}).weights({.head = AttentionChoice::rollout});
        QCOMPARE_LE(largestDifference(rolled.reshape(1, 1), product.row(0).colRange(1, 37)), 1e-6);
    }

    static void aRegionOfASlideIsTiledAtTheModelsScale()
    {
        const QStringList command{
            "attention", writeCase("slide.tif"), "--model", fixture("models/timm_plain"), "--model-mpp", "2",
            "--out",     "region.png",           "--json"};
        VERIFY_CONTAINS(runProgram(command).errors, "--region");
        VERIFY_CONTAINS(runProgram(command + QStringList{"--layer", "2"}).errors, "layers 0 to 1");
        QCOMPARE(jsonOf(runProgram(command + QStringList{"--region", "200,200,280,100", "--head", "rollout"}))["tiles"],
                 6);
        QCOMPARE(readImage(scratch("region.png")).size(), cv::Size(288, 192));
    }

    static void weightsHaveThePerplexityAskedFor()
    {
        cv::Mat1f distances(1, 90);
        cv::RNG(1).fill(distances, cv::RNG::UNIFORM, 500, 900);
        toConditional({distances[0], 90}, 30);
        cv::Mat1f logarithms;
        cv::log(distances, logarithms);
        COMPARE_NEAR(std::exp(-distances.dot(logarithms)), 30, 0.1);
    }

    static void nearlyAllNeighboursAreTheTrueOnes()
    {
        const cv::Mat1f rows = blobs(12'000) - 100;
        const Neighbours found = findNeighbours(rows, 10, 0, {});
        const cv::Mat1f sorted = takeRows(rows, found.order);
        int right = 0;
        for (int row = 0; row < rows.rows; row += 120) {
            std::vector<float> nearness(rows.rows);
            std::ranges::transform(std::views::iota(0, rows.rows), nearness.begin(),
                                   [&](int other) { return -cv::norm(sorted.row(row), sorted.row(other)); });
            const std::vector<int> nearest = greatestOf(nearness, 11);
            right += static_cast<int>(std::count_if(found.positions[row], found.positions[row] + 10, [&](int one) {
                return one != row && std::ranges::contains(nearest, one);
            }));
        }
        QCOMPARE_GE(right, 990);
    }

    static void theTreeGivesTheRepulsionOfAllPairs()
    {
        Layout2d points(1500);
        cv::RNG(1).fill(points, cv::RNG::NORMAL, 0, 15);
        Layout2d exact(points.size());
        double total = -static_cast<double>(points.size());
        for (auto [force, point] : std::views::zip(exact, points)) {
            for (const cv::Point2f& other : points) {
                const float kernel = 1 / (1 + (point - other).dot(point - other));
                force += kernel * kernel * (point - other);
                total += kernel;
            }
        }
        Layout2d forces(points.size());
        COMPARE_NEAR(Repulsion(points.size()).compute(points, forces, 2) / total, 1, 0.02);
        QCOMPARE_LE(cv::norm(forces, exact, cv::NORM_L2 | cv::NORM_RELATIVE), 0.03);
    }

    static void blobsComeApartTheSameWayOnAnyNumberOfThreads()
    {
        const Layout2d points = tsne(blobs(600), {.threads = 1}, {});
        for (int row = 0; row < 600; ++row) {
            const int nearest = std::ranges::min(std::views::iota(0, 600), {}, [&](int other) {
                return other == row ? INFINITY : cv::norm(points[row] - points[other]);
            });
            QCOMPARE(nearest % 5, row % 5);
        }
        QVERIFY(points == tsne(blobs(600), {.threads = 3}, {}));
        QVERIFY(points != tsne(blobs(600), {.seed = 1}, {}));
    }

    static void takesFewRowsAndEqualRowsAndNamesABadOne()
    {
        for (const int count : {1, 2, 3, 7}) {
            QCOMPARE(tsneOf(cv::repeat(blobs(count), 3, 1)).status, 0);
            const Table map(scratch("map.csv"), {"x", "y"});
            QCOMPARE(map.rowCount(), 3 * count);
            QVERIFY(map.number(count - 1, "x", -1e4, 1e4) && map.fields(0) == map.fields(count));
            QVERIFY(count == 1 || map.fields(0) != map.fields(1));
        }
        cv::Mat1f rows = blobs(20);
        rows(17, 3) = INFINITY;
        VERIFY_CONTAINS(tsneOf(rows).errors, "rows.h5: row 17");
    }

    static void searchFindsTheSameBlobAndNeverMixesEncoders()
    {
        const FeatureSet set{.rows = blobs(500, 40),
                             .items = std::vector<FeatureSet::Item>(500),
                             .sources = {{.name = "one"}},
                             .encoder = "a"};
        SimilarityIndex index;
        index.add(set);
        const std::vector<float> cosines = index.similarities(set.rows.row(7));
        QCOMPARE(greatestOf(cosines, 1).front(), 7);
        QVERIFY(std::ranges::all_of(greatestOf(cosines, 100), [](int row) { return row % 5 == 2; }));
        cv::Mat1f mean;
        cv::reduce(set.rows, mean, 0, cv::REDUCE_AVG);
        const cv::Mat1f a = set.rows.row(7) - mean;
        const cv::Mat1f b = set.rows.row(12) - mean;
        COMPARE_NEAR(cosines[12], a.dot(b) / cv::norm(a) / cv::norm(b), 0.01);
        FeatureSet other = set;
        other.encoder = "b";
        VERIFY_CONTAINS(errorOf([&] { index.add(other); }), "another encoder");
    }
};

} // namespace

QTEST_GUILESS_MAIN(ExploringTest)
#include "exploring_test.moc"
