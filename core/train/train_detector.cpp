#include "core/train/train_detector.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/evaluate/roc.h"
#include "core/job/parallel.h"
#include "core/nn/patch_learner.h"
#include "core/train/balanced_sampler.h"
#include "core/train/patch_set.h"

#include <QFileInfo>
#include <cmath>

namespace histolens {
namespace {

constexpr int stepsPerPoint = 1000;

double validate(nn::PatchLearner& learner, const PatchSet& patches, std::int64_t classes, const JobControl& job)
{
    constexpr std::size_t batch = 64;
    std::vector<ScoredCase> cases;
    for (std::size_t first = 0; first < patches.size(); first += batch) {
        throwIfCancelled(job.stop);
        const std::size_t count = std::min(batch, patches.size() - first);
        std::vector<std::uint8_t> pixels;
        for (std::size_t i = 0; i < count; ++i) {
            pixels.insert(pixels.end(), patches.pixels(first + i).begin(), patches.pixels(first + i).end());
        }
        const std::vector<float> probabilities = learner.predict(pixels);
        for (std::size_t i = 0; i < count; ++i) {
            cases.push_back({.score = probabilities[(i + 1) * classes - 1],
                             .positive = patches.labels()[first + i] == classes - 1});
        }
    }
    return rocAuc(std::move(cases));
}

double learnBatch(nn::PatchLearner& learner, const PatchSet& patches, BalancedSampler& sampler, int size)
{
    std::vector<std::uint8_t> pixels;
    pixels.reserve(patches.pixels(0).size() * size);
    std::vector<std::int64_t> labels;
    while (std::ssize(labels) < size) {
        const std::size_t index = sampler.next();
        const auto patch = patches.pixels(index);
        pixels.insert(pixels.end(), patch.begin(), patch.end());
        labels.push_back(patches.labels()[index]);
    }
    return learner.learn(pixels, labels);
}

void requireOtherSlides(const PatchList& training, const PatchList& validation, const QString& folder)
{
    QSet<QString> slides;
    for (const PatchFile& patch : training) {
        slides.insert(patch.slide);
    }
    for (const PatchFile& patch : validation) {
        if (!patch.slide.isEmpty() && slides.contains(patch.slide)) {
            throw Error(folder, "slide " + patch.slide + " is also trained on, so it cannot validate the model");
        }
    }
}

bool trainsInBf16(Precision precision)
{
    if (precision == Precision::Int8) {
        throw Error("training needs --precision auto, float32 or bf16");
    }
    return precision == Precision::Bf16 || (precision == Precision::Auto && hasFastBf16());
}

} // namespace

Model trainDetector(const TrainOptions& options, const JobControl& job,
                    const std::function<void(const TrainingPoint&)>& onPoint)
{
    const bool bf16 = trainsInBf16(options.precision);
    PatchList files = listPatches(options.patches, options.mpp);
    const QStringList classes = findClasses(options.patches, files, options.positive);
    const double coarsest = std::ranges::max(files, {}, &PatchFile::mpp).mpp;
    const PatchList validFiles =
        options.valid.isEmpty() ? holdOutSlides(files, options.seed) : listPatches(options.valid, options.mpp);
    requireOtherSlides(files, validFiles, options.valid);
    Model model{.name = QFileInfo(options.out).completeBaseName(),
                .scope = options.scope,
                .layout = options.layout,
                .mpp = options.modelMpp.value_or(coarsest),
                .labelledPx = options.labelledPx,
                .classes = classes};
    model.layout.classes = model.classes.size();
    requireWritable(options.out);

    const PatchSet patches(options.patches, files, classes, model.mpp, options.threads, job);
    std::optional<PatchSet> valid;
    if (!options.valid.isEmpty() || !validFiles.empty()) {
        valid.emplace(options.valid.isEmpty() ? options.patches : options.valid, validFiles, classes, model.mpp,
                      options.threads, job);
    }
    // No folder names: they can identify a patient, and models are passed on.
    model.provenance = {{"program", "Histolens " HISTOLENS_VERSION},
                        {"training_images", static_cast<qint64>(patches.size())},
                        {"validation_images", static_cast<qint64>(valid ? valid->size() : 0)},
                        {"steps", options.steps},
                        {"batch", options.batch},
                        {"precision", nameOf(bf16 ? Precision::Bf16 : Precision::Float32)},
                        {"seed", QString::number(options.seed)}};

    nn::PatchLearner learner({.layout = model.layout,
                              .normalisation = model.normalisation,
                              .steps = options.steps,
                              .bf16 = bf16,
                              .seed = options.seed});
    // After Torch's first call, which sets this thread's count to its own default.
    setMathThreads(threadCount(options.threads));
    BalancedSampler sampler(patches.labels(), options.seed);
    double bestAuc = 0;
    for (int step = 0; step < options.steps;) {
        const int count = std::min(stepsPerPoint, options.steps - step);
        TrainingPoint point{.step = step + count};
        for (; step < point.step; ++step) {
            job.advance("Training", static_cast<double>(step) / options.steps);
            point.loss += learnBatch(learner, patches, sampler, options.batch) / count;
            if (!std::isfinite(point.loss)) {
                throw Error(QString("training diverged at step %1: the loss is not a number").arg(step + 1));
            }
        }
        if (valid) {
            point.validationAuc = validate(learner, *valid, model.layout.classes, job);
        }
        if (point.validationAuc.value_or(bestAuc) >= bestAuc) {
            bestAuc = point.validationAuc.value_or(0);
            model.weights = learner.averagedWeights();
            model.provenance["kept_step"] = step;
            model.provenance["validation_auc"] = valid ? QJsonValue(bestAuc) : QJsonValue();
            saveModel(options.out, model);
        }
        onPoint(point);
    }
    return model;
}

} // namespace histolens
