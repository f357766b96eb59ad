#include "core/base/files.h"
#include "core/base/table.h"
#include "core/engine/class_scores.h"
#include "core/evaluate/classification.h"
#include "core/image/image_file.h"
#include "core/model/safetensors.h"
#include "core/probe/probe.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include <QJsonArray>

using namespace histolens;
using namespace histolens::test;

namespace {

Model encoder()
{
    return loadEncoder(fixture("models/hf_dinov2"), {.mpp = 1});
}

std::vector<ProbeItem> groupedItems(int count, int groups, std::vector<int>& labels)
{
    std::vector<ProbeItem> items;
    for (int index = 0; index < count; ++index) {
        labels.push_back(index * 7 % 11 % 3);
        items.push_back({.label = QString::number(labels.back()), .group = QString::number(index % groups)});
    }
    return items;
}

class ProbeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void initTestCase() { useScratchFolders(); }

    static void theMetricsMatchScikitLearn()
    {
        const nn::Weights oracle = readSafetensors(fixture("training.safetensors")).tensors;
        const auto matrix = [&](const char* name, int rows) {
            return cv::Mat1f(oracle.at(name).values).reshape(1, rows);
        };
        const std::vector<int> labels(std::from_range, oracle.at("class_labels").values);
        const ClassMetrics metrics = measureClasses(cv::Mat1d(matrix("class_shares", 60)), labels);
        std::vector<double> figures = metrics.f1;
        figures.append_range(std::array{metrics.weightedF1, metrics.auc});
        QCOMPARE_LE(largestDifference(cv::Mat1d(figures), cv::Mat1d(matrix("class_figures", 1))), 1e-6);
        QCOMPARE(largestDifference(metrics.confusion, cv::Mat1i(matrix("confusion", 4))), 0);
    }

    static void splitsHaveThePapersSharesAndKeepGroupsTogether()
    {
        std::vector<int> labels;
        const std::vector<ProbeItem> items = groupedItems(1000, 50, labels);
        std::mt19937_64 random(1); // NOLINT(*-random-generator-seed): a test repeats
        for (const Splitting splitting : {Splitting::Random, Splitting::Grouped}) {
            const Parts parts = Splitter(items, labels, {"0", "1", "2"}, splitting).draw(random);
            QSet<int> seen;
            QSet<std::pair<QString, int>> placings;
            for (int part = 0; const int size : {700, 100, 200}) {
                COMPARE_NEAR(std::ssize(parts.at(part)) - size, 0, 3);
                for (const int item : parts.at(part)) {
                    seen.insert(item);
                    placings.insert({items[item].group, part});
                }
                ++part;
            }
            QCOMPARE(seen.size(), 1000);
            QCOMPARE(placings.size() == 50, splitting == Splitting::Grouped);
        }
    }

    static void onlyTheHiddenLayerLearnsExclusiveOr()
    {
        LabelledRows all{.rows = cv::Mat1f(600, 8)};
        cv::RNG(1).fill(all.rows, cv::RNG::NORMAL, 40, 3);
        for (int row = 0; row < 600; ++row) {
            all.labels.push_back((all.rows(row, 0) > 40) != (all.rows(row, 1) > 40) ? 1 : 0);
        }
        const auto part = [&](int first, int end) {
            return all.subset(std::views::iota(first, end) | std::ranges::to<std::vector>());
        };
        const auto scoreOf = [&](HeadKind kind) {
            std::mt19937_64 random(1); // NOLINT(*-random-generator-seed): a test repeats
            const Model head = fitHead(encoder(), {"a", "b"}, kind, part(0, 400), part(400, 470), random);
            return measureClasses(probabilities(applyHead(head, part(470, 600).rows)), part(470, 600).labels)
                .weightedF1;
        };
        QCOMPARE_GT(scoreOf(HeadKind::Mlp), 0.9);
        QCOMPARE_LT(scoreOf(HeadKind::Linear), 0.7);
    }

    static void aSavedProbeClassifiesAndASecondOneUsesTheCache()
    {
        const QStringList command{"probe",     writeClassFolders("classes", 15),
                                  "--model",   fixture("models/hf_dinov2"),
                                  "--mpp",     "0.5",
                                  "--repeats", "5",
                                  "--json"};
        const QJsonValue first = jsonOf(runProgram(command + QStringList{"--out", "probe.safetensors"}));
        QCOMPARE_GT(first["f1_weighted"]["mean"].toDouble(), 0.9);
        QCOMPARE(first["cached"], 0);
        const QJsonValue second = jsonOf(runProgram(command));
        QCOMPARE(second["cached"], 45);
        QCOMPARE(second["f1_per_class"], first["f1_per_class"]);
        COMPARE_NEAR(loadModel(scratch("probe.safetensors")).mpp, 1, 0.01);

        QCOMPARE(runProgram({"classify", "classes/some", "--model", "probe.safetensors", "--out", "some.csv"}).status,
                 0);
        QCOMPARE_GT(Table(scratch("some.csv"), {"prob_some"}).number(3, "prob_some", 0, 1), 0.5);
        // Whole windows of tissue, since this probe has seen no glass.
        Pixels painted = tissueOnGlass({1344, 960}, {96, 96, 1152, 768});
        addMarker(painted, {528, 528}, 48);
        const QString slide = writeSlide("painted.tif", painted);
        QCOMPARE(jsonOf(runProgram({"detect", slide, "--model", "probe.safetensors", "--out", "painted",
                                    "--json"}))["slides"][0]["candidates"],
                 1);
    }

    static void tilesCoverARoiAtTheModelsScale()
    {
        const Pixels image = texture({96, 48});
        writeImage(scratch("wide.png"), viewAsImage(image));
        const cv::Mat1f halves = Engine(encoder(), Precision::Float32)
                                     .features(std::array<Pixels, 2>{image.colRange(0, 48), image.colRange(48, 96)});
        const auto embedded = [](bool isTiled) {
            return embedRois({{.path = scratch("wide.png"), .mpp = 1}}, encoder(), {.isTiled = isTiled}, {}).rows;
        };
        QCOMPARE_LE(largestDifference(embedded(true), (halves.row(0) + halves.row(1)) / 2), 1e-5);
        QCOMPARE_GT(largestDifference(embedded(false), embedded(true)), 1e-3);
    }

    static void readsBracsAndBachAsDownloaded()
    {
        int number = 0;
        for (const QString split : {"train", "val", "test"}) {
            for (const QString folder : {"0_N", "1_PB", "2_UDH", "3_FEA", "4_ADH", "5_DCIS", "6_IC"}) {
                for (const QString version : {"latest_version", "previous_version"}) {
                    const QString name = QString("BRACS_%1_%2_%3.png").arg(number / 3).arg(folder.mid(2)).arg(number);
                    writeImage(scratch(QStringList{"bracs/BRACS_RoI", version, split, folder, name}.join('/')),
                               viewAsImage(texture({60, 50}, number)));
                }
                ++number;
            }
        }
        const ProbeResult three =
            probe(encoder(), {.source = {.path = scratch("bracs"), .mergesBracs = true}, .repeats = 2}, {});
        QCOMPARE(three.classes, (QStringList{"atypical", "benign", "malignant"}));
        QCOMPARE(std::tuple(three.items.size(), three.groups, three.splitting), std::tuple(21, 7, Splitting::Grouped));
        const ProbeResult seven = probe(
            encoder(), {.source = {.path = scratch("bracs")}, .splitting = Splitting::Official, .repeats = 2}, {});
        QCOMPARE(cv::sum(seven.confusion())[0], 14.0);
        QCOMPARE(seven.classes.size(), 7);

        for (const QString name : {"Normal", "Benign", "InSitu", "Invasive"}) {
            writeSlide("bach/ICIAR2018_BACH_Challenge/Photos/" + name + "/a.tif", texture({60, 50}), 0);
        }
        QCOMPARE(listProbeItems({.path = scratch("bach")}, {}).back().roi.mpp, 0.42);
        VERIFY_CONTAINS(errorOf([] { probe(encoder(), {.source = {.path = scratch("bach")}}, {}); }),
                        "class “Benign” has 1 example, and needs 3");
    }

    static void poolsWholeSlidesAndPredictsEachWhileItsPatientIsHeldOut()
    {
        QByteArray table = "Slide;Diagnosis;Patient\n";
        for (int index = 0; index < 10; ++index) {
            writeCase(QString("cohort/%1.tif").arg(index),
                      index % 2 == 0 ? std::vector<cv::Rect>() : std::vector{cv::Rect(200, 200, 700, 500)}, index);
            table +=
                QString("%1.tif;%2;p%3\n").arg(index).arg(index % 2 == 0 ? "benign" : "cancer").arg(index / 2).toUtf8();
        }
        writeFile(scratch("cohort/slides.csv"), table);
        const QJsonValue result =
            jsonOf(runProgram({"probe", "cohort/slides.csv", "--model", fixture("models/hf_dinov2"), "--model-mpp", "2",
                               "--head", "linear", "--json"}));
        QCOMPARE(result["split"], "grouped");
        QCOMPARE(result["predictions"].toArray().size(), 10);
        for (const QJsonValue slide : result["predictions"].toArray()) {
            QCOMPARE(slide["predicted"], slide["label"]);
        }
    }

    static void theBundledEncoderBeatsAnUntrainedOneOnKathersTissues()
    {
        REQUIRE_REAL_DATA();
        QCOMPARE(runProgram({"pretrain", writeClassFolders("any", 1), "--preset", "micro", "--steps", "1", "--rate",
                             "1e-9", "--out", "untrained.safetensors"})
                     .status,
                 0);
        const auto f1Of = [](const Model& model) {
            return probe(model, {.source = {.path = realData("kather")}, .repeats = 20}, {}).weightedF1.mean;
        };
        QCOMPARE_GT(f1Of(loadEncoder()), f1Of(loadModel(scratch("untrained.safetensors"))) + 0.02);
    }
};

} // namespace

QTEST_GUILESS_MAIN(ProbeTest)
#include "probe_test.moc"
