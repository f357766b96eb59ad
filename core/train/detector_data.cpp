#include "core/train/detector_data.h"

#include "core/base/text.h"
#include "core/engine/image_windows.h"
#include "core/image/image_file.h"
#include "core/train/image_examples.h"
#include "core/train/pcam_file.h"
#include "core/train/slide_examples.h"
#include <QCryptographicHash>
#include <QJsonArray>

namespace histolens {

namespace {

/// Whatever is unset follows from images of this size and scale, which then fill the window.
void fitWindow(Model& model, WindowScale images)
{
    constexpr int largestUsual = 256;
    const bool isOpen = model.windowPx == 0;
    model.windowPx =
        isOpen ? std::clamp(cvRound(images.px * (model.mpp > 0 ? images.mpp / model.mpp : 1)), 32, largestUsual)
               : model.windowPx;
    if (model.mpp == 0) {
        model.mpp = isOpen || model.scansInOnePass() || images.px > largestUsual
                        ? images.mpp
                        : images.mpp * images.px / model.windowPx;
    }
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

void describe(DetectorData& data, const TrainingHooks& hooks, const QString& classes)
{
    const auto training = static_cast<qint64>(data.training->validationCount());
    const auto validation = static_cast<qint64>(data.validation ? data.validation->validationCount() : 0);
    data.facts["training_images"] = training;
    data.facts["validation_images"] = validation;
    hooks.note(
        QString("Found %1 windows to train on and %2 to validate on, in the classes ").arg(training).arg(validation) +
        classes + '.');
}

DetectorData loadPcam(const QString& file, const TrainOptions& options, Model& model)
{
    const double mpp = options.mpp.value_or(PcamFile::scale.mpp);
    fitWindow(model, {.px = PcamFile::scale.px, .mpp = mpp});
    model.classes = {"0", "1"};
    model.labelledPx = cvRound(PcamFile::labelledPx * mpp / model.mpp);
    const auto open = [&](const QString& path) {
        return std::make_unique<PcamFile>(path, true, model.mpp / mpp, model.windowPx);
    };
    const QString valid = PcamFile::find(options.valid.isEmpty() ? QFileInfo(file).path() : options.valid, "valid");
    if (!options.valid.isEmpty() && (valid.isEmpty() || valid == file)) {
        throw Error(options.valid, "this is not another of PatchCamelyon's files of images");
    }
    return {.training = open(file), .validation = valid.isEmpty() || valid == file ? nullptr : open(valid)};
}

DetectorData loadPatches(const TrainOptions& options, Model& model, const JobControl& job)
{
    PatchList files = listPatches(options.patches, options.mpp);
    model.classes = findClasses(options.patches, files, options.positive);
    const cv::Size size = readImage(files.front().path).size();
    fitWindow(model,
              {.px = std::min(size.width, size.height), .mpp = std::ranges::max(files, {}, &PatchFile::mpp).mpp});
    model.labelledPx = model.windowPx;
    const PatchList validFiles =
        options.valid.isEmpty() ? holdOutSlides(files, options.run.seed) : listPatches(options.valid, options.mpp);
    requireOtherSlides(files, validFiles, options.valid);

    const auto read = [&](const QString& folder, const PatchList& list) {
        return std::make_unique<PatchSet>(
            folder, list, model.classes, WindowScale{.px = model.windowPx, .mpp = model.mpp}, options.run.threads, job);
    };
    DetectorData data{.training = read(options.patches, files)};
    if (!options.valid.isEmpty() || !validFiles.empty()) {
        data.validation = read(options.valid.isEmpty() ? options.patches : options.valid, validFiles);
    }
    QStringList slides;
    for (const PatchList* list : {&std::as_const(files), &validFiles}) {
        slides.append(*list | std::views::transform(&PatchFile::slide) | std::ranges::to<QStringList>());
    }
    slides.removeDuplicates();
    slides.removeAll(QString());
    data.facts["slides"] = QJsonArray::fromStringList(slides);
    return data;
}

void addUnlabelled(DetectorData& data, const TrainOptions& options, const Model& model, const JobControl& job,
                   const TrainingHooks& hooks)
{
    auto mixed = std::make_unique<MixedExamples>();
    QStringList others;
    qint64 images = 0;
    for (const QString& input : options.unlabelled) {
        if (const QString file = PcamFile::find(input, "train"); !file.isEmpty()) {
            auto patches = std::make_unique<PcamFile>(
                file, false, model.mpp / options.mpp.value_or(PcamFile::scale.mpp), model.windowPx);
            const std::size_t count = patches->validationCount();
            images += static_cast<qint64>(count);
            mixed->add(std::move(patches), count);
        } else {
            others.append(input);
        }
    }
    const SlidesAndImages files = sortInputs(others, job);
    if (!files.images.isEmpty()) {
        mixed->add(
            std::make_unique<ImageExamples>(
                files.images, [model, mpp = options.mpp](const Pixels& image) { return windowOf(image, model, mpp); }),
            files.images.size());
    }
    if (!files.slides.isEmpty()) {
        std::vector<TrainingSlide> slides;
        for (const QString& path : files.slides) {
            slides.push_back({.truth = {.path = path, .mpp = Slide(path).info().mpp.or_else([&] {
                                            return options.mpp.transform(Mpp::square);
                                        })}});
        }
        auto tissue = std::make_unique<SlideExamples>(
            slides, model, SlideExamples::Options{.usesOtsu = options.followsPaper, .threads = options.run.threads},
            job);
        if (tissue->slidesWith(0) == 0) {
            throw Error(files.slides.front(), "no tissue was found on the unlabelled slides");
        }
        constexpr std::size_t imagesPerSlide = 1000;
        mixed->add(std::move(tissue), imagesPerSlide * slides.size());
    }
    data.unlabelled = std::move(mixed);
    data.facts["unlabelled_images"] = images + files.images.size();
    data.facts["unlabelled_slides"] = files.slides.size();
    hooks.note("Unlabelled: " + countText(files.slides.size(), "slide") + " and " +
               countText(images + files.images.size(), "image") + '.');
}

} // namespace

DetectorData loadDetectorData(const TrainOptions& options, Model& model, const JobControl& job,
                              const TrainingHooks& hooks)
{
    DetectorData data;
    if (options.patches.isEmpty()) {
        fitWindow(model, options.followsPaper && !model.scansInOnePass() ? WindowScale{.px = 256, .mpp = 0.243}
                                                                         : PcamFile::scale);
        model.classes = {"normal", "tumour"};
        model.labelledPx = std::min(
            model.windowPx, options.labelledPx.value_or(options.followsPaper ? model.windowPx : model.windowPx / 3));
        data = loadSlideData(options, model, job, hooks);
    } else {
        const QString file = PcamFile::find(options.patches, "train");
        data = file.isEmpty() ? loadPatches(options, model, job) : loadPcam(file, options, model);
        model.labelledPx = std::clamp(options.labelledPx.value_or(model.labelledPx), 1, model.windowPx);
        describe(data, hooks, model.classes.join(", "));
    }
    model.positive = static_cast<int>(model.classes.size()) - 1;
    if (!options.unlabelled.isEmpty()) {
        addUnlabelled(data, options, model, job, hooks);
    }
    return data;
}

} // namespace histolens
