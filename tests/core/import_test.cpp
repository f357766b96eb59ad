#include "core/base/files.h"
#include "core/base/json_file.h"
#include "core/engine/class_scores.h"
#include "core/image/image_file.h"
#include "core/model/library.h"
#include "core/model/model_question.h"
#include "core/model/safetensors.h"
#include "core/train/network_spec.h"
#include "tests/support/fixtures.h"
#include <QJsonArray>
#include <random>

using namespace histolens;
using namespace histolens::test;

namespace {

std::vector<float> numbersIn(const QJsonValue& list)
{
    std::vector<float> numbers;
    std::ranges::transform(list.toArray(), std::back_inserter(numbers),
                           [](const auto& one) { return static_cast<float>(one.toDouble()); });
    return numbers;
}

ModelSettings settingsIn(const QJsonValue& given)
{
    const auto whole = [&](const char* key) {
        return given[key].isDouble() ? std::optional(given[key].toInt()) : std::nullopt;
    };
    return {.windowPx = whole("window"),
            .heads = whole("heads"),
            .mean = numbersIn(given["mean"]),
            .deviation = numbersIn(given["std"]),
            .trustsProgram = given["trust"].toBool()};
}

ModelSettings allSettings()
{
    return {.windowPx = 48, .heads = 2, .mean = {0.5, 0.5, 0.5}, .deviation = {0.5, 0.5, 0.5}};
}

std::array<Pixels, 1> window()
{
    return {readImage(fixture("texture.png"))({0, 0, 48, 48})};
}

double distance(const cv::Mat1f& row, const QJsonValue& expected)
{
    return largestDifference(row.reshape(1, 1), cv::Mat1f(numbersIn(expected), true));
}

QString changedCopy(const std::function<void(nn::Weights&)>& change)
{
    nn::Weights weights = readSafetensors(fixture("models/timm_plain/model.safetensors")).tensors;
    change(weights);
    writeSafetensors(scratch("changed.safetensors"), {}, weights);
    return scratch("changed.safetensors");
}

class ImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void initTestCase() { useScratchFolders(); }

    static void matchesItsOwnLibrary_data()
    {
        QTest::addColumn<QJsonValue>("expected");
        const QJsonObject all = readJsonFile(fixture("models/expected.json"), 1);
        for (const QString& name : all.keys()) {
            QTest::newRow(qPrintable(name)) << all[name];
        }
    }

    static void matchesItsOwnLibrary()
    {
        QFETCH(const QJsonValue, expected);
        saveModel(scratch("own.safetensors"),
                  loadModel(fixture("models/") + QTest::currentDataTag(), settingsIn(expected["given"])));
        const Model model = loadModel(scratch("own.safetensors"), {.trustsProgram = true});
        if (expected["logits"].isArray()) {
            QCOMPARE_LE(distance(Engine(model, Precision::Float32).logits(window()), expected["logits"]), 1e-4);
        }
        for (const auto& [key, pool] : {std::pair("mean", nn::Pool::Mean), {"cls", nn::Pool::ClassToken}}) {
            if (expected[key].isArray()) {
                QCOMPARE_LE(distance(Engine(model.encoder(pool), Precision::Float32).features(window()), expected[key]),
                            1e-4);
            }
        }
        if (expected["attention"].isArray()) {
            const cv::Mat1f last = Engine(model, Precision::Float32).attention(window().front()).back();
            cv::Mat1f rows;
            cv::vconcat(std::vector<cv::Mat>{last.row(0), last.row(9), last.row(last.cols), last.row(last.cols + 9)},
                        rows);
            QCOMPARE_LE(distance(rows, expected["attention"]), 1e-5);
        }
    }

    static void trainingSeesTheSameNetworks()
    {
        for (const char* name : {"wsinfer_resnet", "timm_gated", "timm_average", "hf_dinov2"}) {
            const Model model = loadModel(fixture("models/") + name);
            cv::Mat colours;
            cv::cvtColor(window().front(), colours, cv::COLOR_BGRA2RGB);
            const std::vector<float> learnt =
                nn::makeDetectorLearner(specOf(model, true), {}, {})->predict({colours.datastart, colours.dataend});
            QCOMPARE_LE(largestDifference(cv::Mat1f(learnt),
                                          cv::Mat1f(probabilities(Engine(model, Precision::Float32).logits(window())))),
                        1e-4);
        }
    }

    static void fastPrecisionsFollowFloat32()
    {
        std::vector<Pixels> windows(23);
        std::ranges::generate(windows, [seed = 0] mutable { return texture({48, 48}, seed++); });
        for (const char* name : {"wsinfer_resnet", "tiatoolbox.pth", "timm_plain", "timm_gated"}) {
            const Model encoder = loadEncoder(fixture("models/") + name, allSettings());
            const cv::Mat1f exact = Engine(encoder, Precision::Float32).features(windows);
            for (const Precision precision : {Precision::Int8, hasFastBf16() ? Precision::Bf16 : Precision::Int8}) {
                const Engine fast(encoder, precision, std::span(windows).first(8));
                QCOMPARE(fast.precision(), precision);
                QCOMPARE_LE(cv::norm(fast.features(windows), exact, cv::NORM_RELATIVE | cv::NORM_L2), 0.04);
            }
        }
    }

    static void takesWsInfersScaleAndClasses()
    {
        const Model model = loadModel(fixture("models/wsinfer_resnet"));
        QVERIFY(!model.isProgram());
        QCOMPARE(model.mpp, 1.0); // 96 px of 0.5 µm, resized to 48
        QCOMPARE(model.classes.value(model.positive), "Tumor");
        QCOMPARE(loadModel(fixture("models/wsinfer_resnet"), {.positive = "FAT"}).positive, 2);
        QVERIFY(!loadModel(fixture("models/timm_plain")).findsTumour());
    }

    static void asksForWhatIsMissing()
    {
        const auto topicsOf = [](const QString& name) {
            try {
                loadModel(fixture("models/" + name));
            } catch (const ModelQuestion& question) {
                return question.topics.toInt();
            }
            return ModelQuestion::Topics().toInt();
        };
        QCOMPARE(topicsOf("mae.pth"), ModelQuestion::Normalisation | ModelQuestion::Heads);
        QCOMPARE(topicsOf("tiatoolbox.pth"), ModelQuestion::Normalisation | ModelQuestion::Window);
        QCOMPARE(topicsOf("wsinfer_program"), ModelQuestion::Trust);
        QCOMPARE(parseChannels({"0,5", "0,25", "1,0"}), (std::vector{0.5F, 0.25F, 1.F}));
        QCOMPARE(parseChannels({"[0.5,0.25, 1]"}), (std::vector{0.5F, 0.25F, 1.F}));
    }

    static void namesATensorThatDoesNotFit()
    {
        const auto errorWith = [](const std::function<void(nn::Weights&)>& change) {
            return errorOf([&] { loadModel(changedCopy(change), allSettings()); });
        };
        VERIFY_CONTAINS(errorWith([](nn::Weights& all) { all.erase("blocks.1.norm2.bias"); }),
                        "changed.safetensors: tensor blocks.1.norm2.bias is missing");
        VERIFY_CONTAINS(errorWith([](nn::Weights& all) { all["norm_pre.weight"] = all["norm.weight"]; }),
                        "norm_pre.weight is not part");
        VERIFY_CONTAINS(errorWith([](nn::Weights& all) { all["norm.bias"] = all["head.bias"]; }),
                        "norm.bias has the shape [3]");
        VERIFY_CONTAINS(errorWith([](nn::Weights& all) { all["head.bias"] = all["norm.bias"]; }), "head.weight");
        VERIFY_CONTAINS(errorWith([](nn::Weights& all) { all["cls_token"].values[3] = NAN; }), "cls_token holds");
    }

    static void refusesDamagedAndOversizedFilesByName()
    {
        std::mt19937 random(1); // NOLINT(*-random-generator-seed): a test repeats
        for (const char* name : {"resnet_legacy.pth", "mae.pth", "timm_plain/model.safetensors"}) {
            const QByteArray whole = readFile(fixture("models/") + name, 1 << 20);
            for (int trial = 0; trial < 60; ++trial) {
                writeFile(scratch("broken.bin"), whole.left(static_cast<qsizetype>(random() % (whole.size() / 2))));
                VERIFY_CONTAINS(errorOf([] { loadModel(scratch("broken.bin"), allSettings()); }), "broken.bin");
                QByteArray flipped = whole;
                flipped[static_cast<qsizetype>(random() % 3000)] = static_cast<char>(random());
                writeFile(scratch("broken.bin"), flipped);
                const QString error = errorOf([] { loadModel(scratch("broken.bin"), allSettings()); });
                QVERIFY2(error.isEmpty() || error.contains("broken.bin"), qPrintable(error));
            }
        }
        QVERIFY(QFile::resize(scratch("broken.bin"), qint64{9} << 30));
        VERIFY_CONTAINS(errorOf([] { loadModel(scratch("broken.bin")); }),
                        "broken.bin: the model is larger than the limit");
    }

    static void runsNothingThatAPickleAsksFor()
    {
        const QByteArray command = "touch '" + scratch("ran").toUtf8() + '\'';
        const QByteArray call = "\x80\x02"
                                "cos\nsystem\n\x8c" +
                                QByteArray(1, static_cast<char>(command.size())) + command + "\x85R.";
        writeFile(scratch("call.pth"), call.repeated(4) + "\x80\x02].");
        VERIFY_CONTAINS(errorOf([] { loadModel(scratch("call.pth")); }), "no dictionary of tensors");
        QVERIFY(!QFile::exists(scratch("ran")));
    }

    static void theLibraryKeepsAModelWithItsAnswers()
    {
        const QStringList add{"models",    "add",    fixture("models/tiatoolbox.pth"),
                              "--name",    "Mine/Ü", "--window",
                              "48",        "--mean", "0",
                              "--std",     "1",      "--classes",
                              "mets,other"};
        QCOMPARE(runProgram(add + QStringList{"--positive", "mets"}).status, 0);
        VERIFY_CONTAINS(runProgram(add).errors, "already");
        QCOMPARE(runProgram({"models", "add", "mine/ü", "--model-mpp", "0,5"}).status, 0);
        QCOMPARE(loadModel("Mine/Ü").mpp, 0.5);
        QCOMPARE(runProgram({"classify", fixture("texture.png"), "--model", "Mine/Ü", "--out", "one.csv"}).status, 0);
        QVERIFY(readFile(scratch("one.csv"), 1000).startsWith("path,prob_other,prob_mets\n"));
        VERIFY_CONTAINS(runProgram({"models", "list"}).out, "Mine/Ü: ResNet-17, 2 classes, 48 px at 0.5 µm/px");
        QCOMPARE(runProgram({"models", "remove", "Mine/Ü"}).status, 0);
        VERIFY_CONTAINS(errorOf([] { loadModel("Mine/Ü"); }), "no such");

        VERIFY_CONTAINS(runProgram({"models", "add", fixture("models/wsinfer_program")}).errors, "--trust");
        QCOMPARE(runProgram({"models", "add", fixture("models/wsinfer_program"), "--trust"}).status, 0);
        QVERIFY(loadModel("wsinfer_program").isProgram());
    }
};

} // namespace

QTEST_GUILESS_MAIN(ImportTest)
#include "import_test.moc"
