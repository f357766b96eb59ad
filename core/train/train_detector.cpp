#include "core/train/train_detector.h"

#include "core/train/detector_sampler.h"
#include "core/train/network_spec.h"
#include <QFileInfo>
#include <QJsonArray>

namespace histolens {

namespace {

/// A window or a scale of zero is left to the data.
Model startingModel(const TrainOptions& options)
{
    if (!options.from.isEmpty()) {
        Model model =
            loadModel(options.from, {.mpp = options.modelMpp, .windowPx = options.windowPx, .trustsProgram = true});
        if (model.isProgram() || options.architecture) {
            throw Error(options.from, model.isProgram()
                                          ? "a TorchScript model cannot be trained here"
                                          : "a model to start from has its own architecture, so leave out --arch");
        }
        model.pool = model.classes.isEmpty() ? nn::Pool::Mean : model.pool;
        return model;
    }
    const Architecture architecture =
        options.architecture.value_or(options.followsPaper ? Architecture::ResNet18 : Architecture::Invariant);
    Model model{.layout = nn::InvariantLayout{.sets = options.sets}, .mpp = options.modelMpp.value_or(0)};
    if (architecture != Architecture::Invariant) {
        model.layout =
            architecture == Architecture::ResNet18 ? nn::ResNetLayout() : nn::ResNetLayout{.depths = {3, 4, 6, 3}};
        model.windowPx = options.windowPx.value_or(0);
    } else if (options.windowPx.value_or(model.windowPx) != model.windowPx) {
        throw Error("the invariant network's window is always 96 px");
    }
    if (options.followsPaper) {
        model.normalisation.mean = model.normalisation.deviation = std::vector(3, 128.F / 255);
    }
    return model;
}

nn::DetectorRecipe recipeFor(const TrainOptions& options, const Model& model)
{
    const RunOptions& run = options.run;
    const bool needsContrast = !options.unlabelled.isEmpty() && options.teacher.isEmpty();
    const double gamma = options.gamma.value_or(options.followsPaper || needsContrast ? 1 : 0);
    if (needsContrast && gamma == 0) {
        throw Error("unlabelled data joins only the contrastive loss, so it needs a --gamma above 0");
    }
    if (options.followsPaper) {
        return {.variesAsPaper = true,
                .gamma = gamma,
                .labelSmoothing = 0,
                .averagesWeights = false,
                .schedule = {.isAdamW = false, .rate = run.rate.value_or(0.001), .weightDecay = 0, .steps = run.steps}};
    }
    // What a network knows already is lost at a rate that suits learning from nothing.
    double rate = model.scansInOnePass() ? 0.005 : 0.002;
    if (model.weights) {
        rate = model.vit() != nullptr ? 5e-5 : rate / 4;
    }
    return {.gamma = gamma,
            .schedule = {.rate = run.rate.value_or(rate),
                         .weightDecay = options.teacher.isEmpty() ? 0.15 : 0.01,
                         .steps = run.steps}};
}

bool hasPlainHead(const Model& model)
{
    return !model.weights->contains(nn::headName(model.layout) + "_hidden.weight");
}

nn::NetworkSpec teacherFor(const Model& teacher, const Model& model)
{
    const double fields = teacher.mpp * teacher.windowPx / (model.mpp * model.windowPx);
    if (teacher.isProgram() || !hasPlainHead(teacher) || teacher.classes.size() != model.classes.size() ||
        teacher.positive != model.positive || std::abs(fields - 1) > 0.05) {
        throw Error(teacher.path,
                    QString("a teacher must be a detector with %1 classes, tumour last, whose window covers %2 µm")
                        .arg(model.classes.size())
                        .arg(model.mpp * model.windowPx));
    }
    return specOf(teacher, true);
}

} // namespace

Model trainDetector(const TrainOptions& options, const JobControl& job, const TrainingHooks& hooks)
{
    const RunOptions& run = options.run;
    const nn::Compute compute = run.compute();
    requireRoom(run);
    const Model start = startingModel(options);
    const nn::DetectorRecipe recipe = recipeFor(options, start);
    const Model teacher = options.teacher.isEmpty() ? Model() : loadModel(options.teacher);
    Model model = start;
    const DetectorData data = loadDetectorData(options, model, job, hooks);
    if (auto* invariant = std::get_if<nn::InvariantLayout>(&model.layout)) {
        invariant->classes = model.classes.size();
    }
    model.name = QFileInfo(run.out).completeBaseName();
    model.scope = options.scope;
    model.operatingPoint =
        options.followsPaper || !model.scansInOnePass() ? OperatingPoint::unsmoothed() : OperatingPoint();
    hooks.note(model.architecture() +
               QString(", %1 px at %2 µm/px, on ").arg(model.windowPx).arg(model.mpp, 0, 'g', 4) +
               compute.device.c_str() + (compute.bf16 ? " in bf16." : " in float32."));

    const bool keepsHead = start.weights && hasPlainHead(start) && start.classes.size() == 2 &&
                           model.classes.size() == 2 && start.positive == 1;
    const auto learner =
        nn::makeDetectorLearner(specOf(model, keepsHead), recipe, compute,
                                teacher.weights ? std::optional(teacherFor(teacher, model)) : std::nullopt);
    const QJsonObject settings{{"recipe", options.followsPaper ? "paper" : "default"},
                               {"gamma", recipe.gamma},
                               {"mining", options.mines},
                               {"started_from", start.sha256},
                               {"teacher", teacher.sha256}};
    QJsonObject signature = settings;
    signature["data"] = data.facts;
    signature["network"] = QJsonArray{model.architecture(), model.windowPx, model.labelledPx, model.mpp};

    // No folder or file names: they can identify a patient, and models are passed on.
    model.provenance = data.facts;
    for (const QString& key : settings.keys()) {
        model.provenance[key] = settings[key];
    }
    const auto slidesOf = [](const QJsonObject& facts) { return facts["slides"].toVariant().toStringList(); };
    QStringList slides = slidesOf(data.facts) + slidesOf(start.provenance) + slidesOf(teacher.provenance);
    slides.removeDuplicates();
    model.provenance["slides"] = QJsonArray::fromStringList(slides);
    describeRun(model.provenance, run, compute);

    const DetectorSampler sampler(data, static_cast<int>(model.classes.size()), run);
    QJsonObject memory;
    const auto atMilestone = [&](int steps) {
        const std::optional<double> auc = data.validation ? std::optional(sampler.validate(*learner)) : std::nullopt;
        if (auc.value_or(0) >= memory.value("best_auc").toDouble()) {
            memory["best_auc"] = auc.value_or(0);
            model.weights = std::make_shared<const nn::Weights>(learner->weights());
            model.provenance["kept_step"] = steps;
            model.provenance["validation_auc"] = auc ? QJsonValue(*auc) : QJsonValue();
            saveModel(run.out, model);
        }
        if (options.mines && steps < run.steps) {
            memory["hard"] = sampler.mine(*learner, steps, memory.value("hard").toArray());
        }
        return auc;
    };
    const auto batchFor = [&](int step) { return sampler.batchFor(step, memory.value("hard").toArray()); };
    runCourse({.learner = *learner,
               .signature = signature,
               .batchFor = batchFor,
               .atMilestone = atMilestone,
               .memory = memory},
              run, job, hooks);
    if (!data.validation) {
        hooks.note("No spare slide or --valid data validates the model, so the last weights are kept and their "
                   "accuracy is not measured.");
    }
    return loadModel(run.out);
}

} // namespace histolens
