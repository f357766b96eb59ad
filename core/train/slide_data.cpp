#include "core/base/text.h"
#include "core/train/detector_data.h"
#include "core/train/patch_list.h"
#include "core/train/slide_examples.h"
#include <QJsonArray>

namespace histolens {

namespace {

using Slides = std::vector<TrainingSlide>;

void noteNames(const TrainingHooks& hooks, const QString& text, const QStringList& names)
{
    if (!names.isEmpty()) {
        hooks.note(text + ": " + names.join(", ") + '.');
    }
}

Negatives negativesOf(const SlideTruth& truth, const TrainOptions& options)
{
    if (truth.diagnosis == Diagnosis::Normal) {
        return Negatives::Anywhere;
    }
    if (camelyon::isTraining(truth.name) || camelyon::isTest(truth.name)) {
        if (camelyon::isIncomplete(truth.name)) {
            return Negatives::None;
        }
    } else if (!options.hasCompleteOutlines) {
        throw Error(
            truth.path,
            "say whether all tumour on such slides is outlined: with --outlines complete the rest of their tissue is "
            "learnt as normal, and with --outlines partial only what is outlined as normal");
    }
    return options.hasCompleteOutlines.value_or(true) ? Negatives::Anywhere : Negatives::Outlined;
}

Slides findSlides(const TruthOptions& where, const TrainOptions& options, const JobControl& job,
                  const TrainingHooks& hooks)
{
    const TruthFinder finder(where);
    QStringList names = finder.slideNames();
    if (const qsizetype count = std::ranges::any_of(names, camelyon::isTraining) ? names.removeIf(camelyon::isTest) : 0;
        count > 0) {
        hooks.note("Left out, as Camelyon16's test split: " + countText(count, "slide") + '.');
    }
    Slides slides;
    QStringList unknown;
    QStringList incomplete;
    QMap<QString, QString> pathByCode;
    for (SlideTruth& truth : finder.truthsOf(names, options.run.threads, job)) {
        const bool servesMining = options.mines && !truth.rejected.empty();
        if (!truth.isKnown()) {
            unknown.append(truth.name + (servesMining ? " (but for its rejected candidates)" : ""));
        }
        if (truth.isKnown() || servesMining) {
            if (const QString twin = std::exchange(pathByCode[truth.code], truth.path); !twin.isEmpty()) {
                throw Error(truth.path, "this is the same slide as " + twin);
            }
            truth.mpp = truth.mpp.or_else([&] { return options.mpp.transform(Mpp::square); });
            slides.push_back(
                {.truth = truth, .negatives = truth.isKnown() ? negativesOf(truth, options) : Negatives::None});
        }
        if (truth.isKnown() && slides.back().negatives != Negatives::Anywhere) {
            incomplete.append(truth.name);
        }
    }
    noteNames(hooks, "Left out, because they have no annotations and nothing says that they are normal", unknown);
    noteNames(hooks, "Incompletely annotated, so their other tissue is not learnt as normal", incomplete);
    return slides;
}

QString groupOf(const TrainingSlide& slide)
{
    return slide.truth.caseName.isEmpty() ? slide.truth.code : "case " + slide.truth.caseName;
}

Slides holdOutCases(Slides& slides, std::uint64_t seed)
{
    QMap<QString, QSet<QString>> classesOf;
    for (const TrainingSlide& slide : slides) {
        QSet<QString>& classes = classesOf[groupOf(slide)];
        if (!slide.truth.outlines.tumour.empty()) {
            classes.insert("tumour");
        }
        if (slide.negatives == Negatives::Anywhere ||
            (slide.negatives == Negatives::Outlined && !slide.truth.outlines.normal.empty())) {
            classes.insert("normal");
        }
    }
    const QSet<QString> held = groupsToHoldOut(classesOf, seed);
    const auto rest = std::ranges::stable_partition(
        slides, [&](const TrainingSlide& slide) { return !held.contains(groupOf(slide)); });
    Slides valid(rest.begin(), rest.end());
    slides.erase(rest.begin(), rest.end());
    return valid;
}

} // namespace

DetectorData loadSlideData(const TrainOptions& options, const Model& model, const JobControl& job,
                           const TrainingHooks& hooks)
{
    TruthOptions where = options.truth;
    const QString source = where.slides.isEmpty() ? where.workspace : where.slides;
    Slides training = findSlides(where, options, job, hooks);
    where.slides = options.valid;
    const Slides validation =
        options.valid.isEmpty() ? holdOutCases(training, options.run.seed) : findSlides(where, options, job, hooks);
    QJsonArray codes;
    for (const TrainingSlide& slide : training) {
        codes.append(slide.truth.code);
    }
    for (const TrainingSlide& slide : validation) {
        if (codes.contains(slide.truth.code) || std::ranges::contains(training, groupOf(slide), groupOf)) {
            throw Error(slide.truth.path, "this slide or its case is also trained on, so it cannot validate the model");
        }
        codes.append(slide.truth.code);
    }

    const auto examplesOf = [&](const Slides& slides, const QString& folder, const QString& purpose, bool mines) {
        auto examples = std::make_unique<SlideExamples>(slides, model,
                                                        SlideExamples::Options{.usesOtsu = options.followsPaper,
                                                                               .minesRejected = mines,
                                                                               .threads = options.run.threads},
                                                        job);
        hooks.note(purpose + ": " + countText(std::ssize(slides), "slide") +
                   QString(", %1 with tumour and %2 with normal tissue to learn from.")
                       .arg(examples->slidesWith(1))
                       .arg(examples->slidesWith(0)));
        if (examples->slidesWith(0) == 0 || examples->slidesWith(1) == 0) {
            throw Error(folder, examples->slidesWith(1) == 0 ? "no slide has an outline of tumour that lies on it"
                                                             : "no slide has tissue that is known to be normal");
        }
        return examples;
    };
    DetectorData data{.training = examplesOf(training, source, "Training", options.mines),
                      .facts = {{"slides", codes},
                                {"training_slides", static_cast<int>(training.size())},
                                {"validation_slides", static_cast<int>(validation.size())}}};
    if (!validation.empty() || !options.valid.isEmpty()) {
        data.validation = examplesOf(validation, options.valid.isEmpty() ? source : options.valid, "Validation", false);
    }
    return data;
}

} // namespace histolens
