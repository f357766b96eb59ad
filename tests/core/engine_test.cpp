#include "core/base/files.h"
#include "core/engine/engine.h"
#include "core/image/image_file.h"
#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <opencv2/imgproc.hpp>

using namespace histolens;
using namespace histolens::test;

namespace {

Pixels oriented(const Pixels& image, int orientation)
{
    Pixels result = image.clone();
    if (orientation > 3) {
        cv::flip(result, result, 1);
    }
    for (int turn = 0; turn < orientation % 4; ++turn) {
        cv::rotate(result.clone(), result, cv::ROTATE_90_CLOCKWISE);
    }
    return result;
}

cv::Mat1f logitsFromPyTorch()
{
    const QJsonArray rows = QJsonDocument::fromJson(readFile(fixture("tiny_logits.json"), 1 << 16)).array();
    cv::Mat1f logits(static_cast<int>(rows.size()), static_cast<int>(rows.first().toArray().size()));
    for (int y = 0; y < logits.rows; ++y) {
        for (int x = 0; x < logits.cols; ++x) {
            logits(y, x) = static_cast<float>(rows.at(y).toArray().at(x).toDouble());
        }
    }
    return logits;
}

class EngineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void matchesPyTorch()
    {
        const Engine engine(loadModel(fixture("tiny.safetensors")), Precision::Float32);
        const cv::Mat1f logits = tumourLogits(engine, readImage(fixture("texture.png")));
        QCOMPARE_LE(largestDifference(logits, logitsFromPyTorch()), 1e-4);
    }

    static void fastPrecisionsFollowFloat32()
    {
        const Pixels image = readImage(fixture("texture.png"));
        const auto logitsIn = [&](Precision precision) { return tumourLogits(Engine(loadModel(), precision), image); };
        const cv::Mat1f exact = logitsIn(Precision::Float32);
        QCOMPARE_LE(largestDifference(logitsIn(Precision::Int8), exact), 0.2);
        if (hasFastBf16()) {
            QCOMPARE_LE(largestDifference(logitsIn(Precision::Bf16), exact), 0.05);
        }
    }

    static void onePassEqualsEveryWindowInEightOrientations()
    {
        const Engine engine(loadModel(), Precision::Float32);
        const Pixels image = texture({136, 120});
        const cv::Mat1f onePass = tumourLogits(engine, image);
        QCOMPARE(onePass.size(), cv::Size(6, 4));
        QCOMPARE_GT(std::abs(onePass(0, 0) - onePass(3, 5)), 1e-2);
        for (int cell = 0; cell < 24; ++cell) {
            const Pixels window = image(cv::Rect(cell % 6 * 8, cell / 6 * 8, 96, 96));
            for (int orientation = 0; orientation < 8; ++orientation) {
                COMPARE_NEAR(tumourLogits(engine, oriented(window, orientation))(0, 0), onePass(cell / 6, cell % 6),
                             1e-4);
            }
        }
    }

    static void autoLeavesInt8WhenItDisagrees()
    {
        // Random weights magnify rounding. The bias decides whether that shows in the scores.
        const auto chosenWith = [](float bias) {
            Model model = loadModel(fixture("tiny.safetensors"));
            nn::Weights weights = *model.weights;
            weights["head_bias"].values.back() += bias;
            model.weights = std::make_shared<const nn::Weights>(weights);
            return Engine(model, Precision::Auto, std::array{readImage(fixture("texture.png"))}).precision();
        };
        QCOMPARE(chosenWith(-20), Precision::Int8);
        QCOMPARE_NE(chosenWith(6), Precision::Int8);
    }

    static void aModelSurvivesSaving()
    {
        const Model model = loadModel();
        saveModel(scratch("copy.safetensors"), model);
        const Model copy = loadModel(scratch("copy.safetensors"));
        QVERIFY(*copy.weights == *model.weights);
        QCOMPARE(copy.sha256, model.sha256);
        VERIFY_CONTAINS(copy.scope, "lymph nodes");
    }

    static void refusesEveryTruncationOfAModel()
    {
        const QByteArray whole = readFile(fixture("tiny.safetensors"), 1 << 20);
        for (qsizetype size = 1; size < whole.size(); size += 397) {
            writeFile(scratch("cut.safetensors"), whole.left(size));
            VERIFY_CONTAINS(errorOf([] { loadModel(scratch("cut.safetensors")); }), "cut.safetensors");
        }
    }
};

} // namespace

QTEST_GUILESS_MAIN(EngineTest)
#include "engine_test.moc"
