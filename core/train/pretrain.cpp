#include "core/train/pretrain.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/image_windows.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/train/image_examples.h"
#include "core/train/network_spec.h"
#include <QFileInfo>
#include <QJsonArray>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

nn::VitLayout vitOf(std::int64_t width, std::int64_t depth, std::int64_t heads, std::int64_t patchPx = 0,
                    std::int64_t grid = 0)
{
    return {.width = width,
            .depth = depth,
            .hidden = 4 * width,
            .patchPx = patchPx,
            .grid = grid,
            .settings = {.heads = heads}};
}

Model startingModel(const PretrainOptions& options)
{
    if (!options.from.isEmpty()) {
        const Model model = loadModel(options.from, {.trustsProgram = true});
        if (model.vit() == nullptr || options.preset || model.windowPx < 2 * model.vit()->patchPx) {
            throw Error(options.from, options.preset ? "a model to go on from has its own size, so leave out --preset"
                                                     : "pretraining can only go on from a ViT");
        }
        return model.encoder(nn::Pool::Mean);
    }
    const std::array presets{vitOf(384, 12, 6, 16, 14), vitOf(192, 6, 6, 8, 12), vitOf(96, 4, 3, 8, 8)};
    const nn::VitLayout& layout = presets.at(static_cast<std::size_t>(options.preset.value_or(Preset::Small)));
    return {.layout = layout,
            .normalisation = {.mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}},
            .windowPx = static_cast<int>(layout.patchPx * layout.grid)};
}

nn::VitLayout decoderFor(const nn::VitLayout& encoder)
{
    const std::int64_t heads = std::clamp<std::int64_t>(encoder.width / 48, 2, 16);
    return vitOf(32 * heads, std::clamp<std::int64_t>(encoder.depth / 3, 1, 8), heads);
}

std::unique_ptr<RegionExamples> regionsOf(const QStringList& slides, const PretrainOptions& options, const Model& model,
                                          const JobControl& job)
{
    RegionExamples::Options own{.slideMpp = options.mpp, .windowPx = model.windowPx, .threads = options.run.threads};
    own.mpp = options.modelMpp.value_or(model.mpp > 0 ? model.mpp : own.mpp);
    own.leastVariation = options.leastVariation.value_or(own.leastVariation);
    if (!options.rois.isEmpty() || options.side) {
        const RegionSides usual = options.rois.isEmpty() ? RegionSides{.deviation = options.side.value_or(0) / 5}
                                                         : sidesOfRois(options.rois, job);
        own.sides = {.mean = options.side.value_or(usual.mean),
                     .deviation = options.sideDeviation.value_or(usual.deviation)};
    } else if (options.sideDeviation) {
        throw Error("--side-deviation needs --side or --rois");
    }
    return std::make_unique<RegionExamples>(slides, own, job);
}

/// Also gives the model its scale, if the data has one.
std::unique_ptr<Examples> examplesOf(const SlidesAndImages& files, const PretrainOptions& options, Model& model,
                                     const JobControl& job)
{
    auto mixed = std::make_unique<MixedExamples>();
    double mpp = 0;
    if (!files.images.isEmpty()) {
        mpp = options.mpp.value_or(0) * std::sqrt(readImage(files.images.front()).total()) / model.windowPx;
        mixed->add(std::make_unique<ImageExamples>(files.images,
                                                   [model](const Pixels& image) { return windowOf(image, model, {}); }),
                   files.images.size());
    }
    if (!files.slides.isEmpty()) {
        constexpr std::size_t imagesPerSlide = 1000;
        auto regions = regionsOf(files.slides, options, model, job);
        mpp = regions->mpp();
        mixed->add(std::move(regions), imagesPerSlide * files.slides.size());
    }
    model.mpp = options.modelMpp.value_or(mpp > 0 ? std::clamp(mpp, Mpp::least, Mpp::most) : model.mpp);
    return mixed;
}

} // namespace

Model pretrain(const PretrainOptions& options, const JobControl& job, const TrainingHooks& hooks)
{
    const RunOptions& run = options.run;
    const nn::Compute compute = run.compute();
    requireRoom(run);
    Model model = startingModel(options);
    const SlidesAndImages files = sortInputs(options.inputs, job);
    hooks.note("Found " + countText(files.slides.size(), "slide") + " and " + countText(files.images.size(), "image") +
               '.');
    const auto examples = examplesOf(files, options, model, job);
    hooks.note(model.architecture() + QString(", %1 px, on ").arg(model.windowPx) + compute.device.c_str() +
               (compute.bf16 ? " in bf16." : " in float32."));

    const double rate = (model.weights ? 1e-4 : 1.5e-3) * std::sqrt(run.batch / 256.0);
    nn::AutoencoderRecipe recipe{
        .decoder = decoderFor(*model.vit()),
        .schedule = {.rate = run.rate.value_or(rate), .weightDecay = 0.05, .secondBeta = 0.95, .steps = run.steps}};
    recipe.maskedShare = options.maskedShare.value_or(recipe.maskedShare);
    const auto learner = nn::makeAutoencoderLearner(specOf(model, false), recipe, compute);

    const QJsonObject signature{
        {"training_slides", files.slides.size()},
        {"training_images", files.images.size()},
        {"masked_share", recipe.maskedShare},
        {"started_from", model.sha256},
        {"regions", QJsonArray{model.mpp, options.side.value_or(0), options.sideDeviation.value_or(0),
                               options.leastVariation.value_or(0)}}};
    model.name = QFileInfo(run.out).completeBaseName();
    model.scope = options.scope;
    model.labelledPx = model.windowPx;
    model.operatingPoint = OperatingPoint::unsmoothed();
    model.provenance = signature;
    describeRun(model.provenance, run, compute);
    const auto batchFor = [&](int step) {
        return makeBatch(run.batch, run.threads, [&](std::size_t index) {
            Random random = randomFor(run.seed, step, index);
            return Example{.window = examples->draw(0, random), .label = -1};
        });
    };
    const auto atMilestone = [&](int steps) {
        model.weights = std::make_shared<const nn::Weights>(learner->weights());
        model.provenance["kept_step"] = steps;
        saveModel(run.out, model);
        return std::nullopt;
    };
    QJsonObject memory;
    runCourse({.learner = *learner,
               .signature = signature,
               .batchFor = batchFor,
               .atMilestone = atMilestone,
               .memory = memory},
              run, job, hooks);
    return loadModel(run.out);
}

QImage previewRegions(const PretrainOptions& options, const JobControl& job)
{
    constexpr int side = 96;
    constexpr int pitch = side + 4;
    constexpr int columns = 8;
    constexpr int perKind = 2 * columns;
    constexpr int heading = 28;
    constexpr int draws = 200;
    const QStringList slides = sortInputs(options.inputs, job).slides;
    if (slides.isEmpty()) {
        throw Error(options.inputs.join(", "), "regions are drawn from slides, and there are only images here");
    }
    const auto regions = regionsOf(slides, options, startingModel(options), job);
    Pixels sheet(2 * (heading + 2 * pitch), columns * pitch + 4, rgb(40, 44, 52));
    std::array<int, 2> counts{};
    for (int index = 0; index < draws; ++index) {
        job.advance("Drawing regions", static_cast<double>(index) / draws);
        Random random = randomFor(options.run.seed, 0, index);
        const RegionExamples::Candidate region = regions->candidate(random);
        const int kind = region.isKept ? 0 : 1;
        if (const int place = counts.at(kind)++; place < perKind) {
            const cv::Rect target(4 + place % columns * pitch,
                                  kind * sheet.rows / 2 + heading + place / columns * pitch, side, side);
            resample(region.window, {{}, cv::Size2d(region.window.size())}, target.size()).copyTo(sheet(target));
        }
    }
    // OpenCV's own letters need no display.
    for (const int kind : {0, 1}) {
        cv::putText(sheet, std::format("{}: {} of {}", kind == 0 ? "Kept" : "Rejected", counts.at(kind), draws),
                    {4, kind * sheet.rows / 2 + 20}, cv::FONT_HERSHEY_SIMPLEX, 0.55, cv::Scalar::all(255), 1,
                    cv::LINE_AA);
    }
    return viewAsImage(sheet).copy();
}

} // namespace histolens
