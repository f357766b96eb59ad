#include "core/base/files.h"
#include "core/base/hdf5.h"
#include "core/train/detector_sampler.h"
#include "core/train/pretrain.h"
#include "core/train/slide_examples.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"
#include <QJsonArray>
#include <QProcess>

using namespace histolens;
using namespace histolens::test;

namespace {

TrainOptions quickly(const QString& out, int steps = 2)
{
    return {.run = {.out = scratch(out), .steps = steps, .batch = 8, .threads = 1}, .sets = {2, 2, 2}};
}

QString notesOf(const TrainOptions& options)
{
    QString notes;
    return errorOf(
               [&] { trainDetector(options, {}, {.onNote = [&](const QString& text) { notes += text + '\n'; }}); }) +
           notes;
}

/// A window's grey value is its number among a hundred.
class NumberedExamples : public Examples {
public:
    Pixels draw(int /*label*/, Random& random) const override
    {
        Pixels window(2, 2);
        window = Colour::all(random() % 100);
        return window;
    }
};

/// The higher the number, the more it looks like tumour.
class NumberReader : public nn::DetectorLearner {
public:
    std::vector<float> predict(std::span<const std::uint8_t> pixels) override
    {
        std::vector<float> shares;
        for (const float number : pixels | std::views::stride(12)) {
            shares.append_range(std::array{1 - number / 100, number / 100});
        }
        return shares;
    }
    nn::Losses learn(const nn::Batch& /*batch*/, int /*step*/) override { return {}; }
    nn::Array preview(const nn::Batch& /*batch*/, int /*step*/, std::int64_t /*count*/) override { return {}; }
    nn::Weights weights() const override { return {}; }
    nn::Weights state() const override { return {}; }
    void restore(const nn::Weights& /*state*/) override {}
};

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void slidesGetEqualChancesAndWindowsTheirCentresLabel()
    {
        const auto slideWith = [](int seed, Outlines outlines, Negatives negatives) {
            return TrainingSlide{
                .truth = {.path = writeCase(QString("drawn%1.tif").arg(seed), {}, seed),
                          .mpp = Mpp::square(1),
                          .outlines = std::move(outlines),
                          .rejected = seed == 3 ? std::vector{rectangle(200, 200, 20, 20)} : std::vector<Geometry>()},
                .negatives = negatives};
        };
        const SlideExamples examples(
            {slideWith(0, {.tumour = {rectangle(200, 200, 700, 600)}, .ignored = {rectangle(950, 0, 400, 1000)}},
                       Negatives::Anywhere),
             slideWith(1, {.tumour = {rectangle(500, 500, 4, 4)}}, Negatives::None),
             slideWith(2, {.normal = {rectangle(300, 300, 200, 200)}}, Negatives::Outlined),
             slideWith(3, {}, Negatives::None)},
            {.mpp = 1, .labelledPx = 32}, {.minesRejected = true}, {});
        cv::Mat1d shares = cv::Mat1d::zeros(2, 4);
        Random random(1); // NOLINT(*-random-generator-seed): a test repeats
        for (int index = 0; index < 2000; ++index) {
            const int label = index % 2;
            const auto [slide, centre, window] = examples.drawPlaced(label, random);
            shares(label, static_cast<int>(slide)) += 0.001;
            const Level0Rect labelled = Level0Rect::around(centre, 16);
            const auto meets = [&](double x, double y, double width, double height) {
                return labelled.meets({.x = x, .y = y, .width = width, .height = height});
            };
            const std::array isRight{
                meets(200, 200, 700, 600) == (label == 1) && !meets(950, 0, 400, 1000), meets(500, 500, 4, 4),
                Level0Rect::around({.x = 400, .y = 400}, 100).holds(labelled), meets(200, 200, 20, 20)};
            QVERIFY(isRight.at(slide));
        }
        QCOMPARE_LE(largestDifference(shares, cv::Mat1d(cv::Matx<double, 2, 4>(0.45, 0, 0.45, 0.1, 0.5, 0.5, 0, 0))),
                    0.04);
    }

    static void classesGetEqualChancesAndMinedNegativesAQuarter()
    {
        const DetectorData data{.training = std::make_unique<NumberedExamples>(),
                                .unlabelled = std::make_unique<NumberedExamples>()};
        const RunOptions run{.batch = 4000};
        const DetectorSampler sampler(data, 2, run);
        NumberReader reader;
        const nn::Batch batch = sampler.batchFor(0, sampler.mine(reader, 0, {}));
        QCOMPARE(batch.pixels.size(), batch.labels.size() * 2 * 12);
        std::array<double, 2> counts{};
        std::array<double, 2> high{};
        for (std::size_t index = 0; index < batch.labels.size(); ++index) {
            ++counts.at(batch.labels[index]);
            high.at(batch.labels[index]) += batch.pixels[12 * index] >= 79 ? 1 : 0;
        }
        COMPARE_NEAR(counts[1] / 4000, 0.5, 0.03);
        COMPARE_NEAR(high[1] / counts[1], 0.21, 0.03);
        COMPARE_NEAR(high[0] / counts[0], 0.25 + 0.75 * 0.21, 0.03);
    }

    static void anExclusionCutsTumourAndSurroundingsDoNot()
    {
        const auto shape = [](const char* name, const Geometry& area) {
            return shared({.geometry = area, .className = name});
        };
        const Outlines outlines =
            outlinesOf({shape("TUMOR", rectangle(100, 100, 100, 100)), shape("_2", rectangle(0, 0, 150, 900)),
                        shape("Normal", rectangle(0, 0, 900, 900)), shape("DCIS", rectangle(500, 500, 9, 9)),
                        shape("Fat", rectangle(700, 700, 9, 9))},
                       {{"dcis", Role::Ignore}});
        QCOMPARE(outlines.tumour.at(0).area(), 5000.0);
        QCOMPARE(outlines.ignored.size(), 1U);
        QCOMPARE(outlines.unknownClasses, QStringList{"Fat"});
    }

    static void learnsFromCamelyonsFoldersAndIsCaughtOnItsOwnSlides()
    {
        TrainOptions options = quickly("camelyon.safetensors", 100);
        options.truth.slides = writeCamelyon();
        const QString notes = notesOf(options);
        VERIFY_CONTAINS(notes, "test split: 1 slide");
        VERIFY_CONTAINS(notes, "Validation: ");
        QCOMPARE_GT(loadModel(options.run.out).provenance["validation_auc"].toDouble(), 0.95);
        QVERIFY(!readFile(options.run.out, 1 << 20).toLower().contains("tumor_00"));
        QCOMPARE(runProgram({"detect", "camelyon", "--model", options.run.out, "--out", "found"}).status, 0);
        const QJsonValue scores =
            jsonOf(runProgram({"evaluate", "--detections", "found", "--annotations", "camelyon", "--json"}));
        QCOMPARE(scores["froc"], 1);
        QCOMPARE(scores["auc"], 1);
        QCOMPARE(scores["trained_on"].toVariant().toStringList(),
                 (QStringList{"normal_001", "normal_002", "tumor_001", "tumor_002"}));
    }

    static void takesNothingForNormalThatIsNotSaidToBe()
    {
        const cv::Rect lesion(600, 300, 300, 300);
        writeCase("own/a.tif", {lesion}, 1);
        writeCase("own/b.tif", {}, 2);
        writeOutlines("own/a.geojson", {{"Carcinoma", lesion}});
        TrainOptions options = quickly("own.safetensors");
        options.truth.slides = scratch("own");
        VERIFY_CONTAINS(notesOf(options), "what these annotation classes mean: Carcinoma");
        options.truth.roles = {{"Carcinoma", Role::Tumour}};
        VERIFY_CONTAINS(notesOf(options), "--outlines complete");
        options.hasCompleteOutlines = false;
        VERIFY_CONTAINS(notesOf(options), "no slide has tissue that is known to be normal");
        VERIFY_CONTAINS(notesOf(options), "nothing says that they are normal: b.");
        writeOutlines("own/b.geojson", {});
        VERIFY_CONTAINS(notesOf(options), "Training: 2 slides, 1 with tumour and 1 with normal");
        writeCase("own/tumour/c.tif", {}, 3);
        VERIFY_CONTAINS(notesOf(options), "c.tif: it is said to have tumour");
    }

    static void thePapersRecipeHasItsGeometryAndNoSmoothing()
    {
        writeSlide("fine/tumor_001.tif", texture({900, 900}), 0.243);
        writeOutlines("fine/tumor_001.xml", {{"_0", {100, 100, 50, 50}}});
        const TrainOptions options{.run = {.out = scratch("paper.safetensors"), .steps = 1, .batch = 2},
                                   .truth = {.slides = scratch("fine")},
                                   .unlabelled = {scratch("fine")},
                                   .followsPaper = true};
        std::optional<double> contrastive;
        const Model model = trainDetector(
            options, {}, {.onPoint = [&](const TrainingPoint& point) { contrastive = point.losses.contrastive; }});
        QCOMPARE(model.architecture(), "ResNet-18");
        QCOMPARE(std::tuple(model.windowPx, model.labelledPx, model.mpp), std::tuple(256, 256, 0.243));
        QCOMPARE(model.operatingPoint, OperatingPoint::unsmoothed());
        QCOMPARE_GT(contrastive.value_or(0), 1);
    }

    static void readsPatchCamelyonsFilesAndLearnsFromATeacher()
    {
        for (const QString split : {"train", "valid"}) {
            const std::string stem = (scratch("camelyonpatch_level_2_split_") + split).toStdString();
            cv::Mat3b images(20 * 96, 96, {200, 100, 200});
            images.rowRange(10 * 96, 20 * 96) = cv::Vec3b(20, 200, 20);
            std::vector<std::uint8_t> labels(10, 0);
            labels.resize(20, 1);
            HighFive::File(stem + "_x.h5", HighFive::File::Truncate)
                .createDataSet<std::uint8_t>("x", HighFive::DataSpace({20, 96, 96, 3}))
                .write_raw(images.data);
            HighFive::File(stem + "_y.h5", HighFive::File::Truncate)
                .createDataSet<std::uint8_t>("y", HighFive::DataSpace({20, 1, 1, 1}))
                .write_raw(labels.data());
        }
        TrainOptions options = quickly("pcam.safetensors", 60);
        options.patches = scratch("camelyonpatch_level_2_split_train_x.h5");
        options.teacher = markerModelPath();
        const Model model = trainDetector(options, {});
        QCOMPARE(std::tuple(model.labelledPx, model.mpp), std::tuple(32, 0.972));
        QCOMPARE(model.provenance["validation_auc"], 1);
    }

    static void aStoppedRunResumesToTheSameWeights()
    {
        TrainOptions options = quickly("whole.safetensors", 70);
        options.truth.slides = writeCamelyon();
        options.gamma = 0.5;
        options.mines = true;
        options.run.batch = 4;
        const Model whole = trainDetector(options, {});
        options.run.out = scratch("stopped.safetensors");
        const std::stop_source stop;
        const auto stopLate = [&](const TrainingPoint& point) { point.step == 57 && stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainDetector(options, {.stop = stop.get_token()}, {.onPoint = stopLate}));
        VERIFY_CONTAINS(notesOf(options), "--resume");
        options.run.resumes = true;
        options.gamma = 1;
        VERIFY_CONTAINS(notesOf(options), "differs in its gamma");
        options.gamma = 0.5;
        VERIFY_CONTAINS(notesOf(options), "Resuming after step 57");
        QCOMPARE(loadModel(options.run.out).provenance["kept_step"], 70);
        QVERIFY(*loadModel(options.run.out).weights == *whole.weights);
    }

    static void aKilledPretrainingResumesToTheSameWeights()
    {
        const QStringList pretrain{"pretrain",  writeCase("unlabelled.tif"),
                                   "--preset",  "micro",
                                   "--steps",   "110",
                                   "--batch",   "2",
                                   "--threads", "1",
                                   "--out"};
        QCOMPARE(runProgram(pretrain + QStringList{"left.safetensors"}).status, 0);
        QProcess process;
        process.start(HISTOLENS_PROGRAM, pretrain + QStringList{scratch("killed.safetensors")});
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch("killed.safetensors.checkpoint")), 100'000);
        process.kill();
        process.waitForFinished();
        VERIFY_CONTAINS(runProgram(pretrain + QStringList{"killed.safetensors", "--resume"}).errors, "Resuming");
        const Model resumed = loadModel(scratch("killed.safetensors"));
        QVERIFY(*resumed.weights == *loadModel(scratch("left.safetensors")).weights);
        QVERIFY(resumed.weights->contains("blocks.3.attn.qkv.weight") && !resumed.weights->contains("mask_token"));
    }

    static void aDivergedLossStops()
    {
        TrainOptions options = quickly("wild.safetensors", 40);
        options.truth.slides = writeCamelyon();
        options.run.rate = 1e6;
        VERIFY_CONTAINS(notesOf(options), "diverged");
        QVERIFY(!QFile::exists(options.run.out));
    }

    static void regionsFollowTheRoisSizesAndAvoidFlatTissue()
    {
        const RegionSides sides = sidesOfRois(writeClassFolders("rois", 7), {});
        COMPARE_NEAR(sides.mean, std::sqrt(103 * 90), 0.1);
        const RegionExamples regions({writeCase("flat.tif", {{100, 100, 550, 800}})},
                                     {.sides = RegionSides{.mean = 120, .deviation = 20}, .windowPx = 64}, {});
        QCOMPARE(regions.mpp(), 120.0 / 64);
        std::vector<double> drawn;
        Random random(1); // NOLINT(*-random-generator-seed): a test repeats
        for (int index = 0; index < 500; ++index) {
            const auto [window, box, isKept] = regions.candidate(random);
            drawn.push_back(box.width);
            QVERIFY(!isKept || !(Level0Rect{.x = 110, .y = 110, .width = 530, .height = 780}).holds(box));
            QVERIFY(isKept || !(Level0Rect{.x = 650, .y = 100, .width = 550, .height = 800}).holds(box));
        }
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(drawn, mean, deviation);
        COMPARE_NEAR(mean[0], 120, 3);
        COMPARE_NEAR(deviation[0], 20, 2);
    }

    static void pretrainingGoesOnFromAnImportedVitAndLearns()
    {
        std::vector<double> losses;
        pretrain({.run = {.out = scratch("further.safetensors"), .steps = 60, .batch = 4, .rate = 0.01},
                  .inputs = {writeClassFolders("rois", 7)},
                  .from = fixture("models/timm_gated")},
                 {}, {.onPoint = [&](const TrainingPoint& point) { losses.push_back(point.losses.main); }});
        QCOMPARE_LT(cv::mean(std::vector(losses.end() - 10, losses.end()))[0],
                    0.7 * cv::mean(std::vector(losses.begin(), losses.begin() + 3))[0]);
    }
};

} // namespace

QTEST_GUILESS_MAIN(TrainingTest)
#include "training_test.moc"
