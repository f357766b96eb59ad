#include "core/evaluate/evaluation.h"

#include "core/evaluate/slide_results.h"
#include "core/job/parallel.h"
#include <random>

namespace histolens {

namespace {

constexpr int resamples = 1000;

/// `curveOf` gets how often each slide counts.
Estimate estimate(std::size_t slides, std::uint64_t seed, const std::function<Curve(std::span<const int>)>& curveOf,
                  double (*figureOf)(const Curve&), const JobControl& job)
{
    Estimate result{.curve = curveOf(std::vector(slides, 1))};
    if (result.curve.empty()) {
        return result;
    }
    result.value = figureOf(result.curve);
    std::vector figures{result.value};
    std::mt19937_64 random(seed);
    for (int resample = 0; resample < resamples; ++resample) {
        job.advance("Resampling", static_cast<double>(resample) / resamples);
        std::vector<int> weights(slides);
        for (std::size_t draw = 0; draw < slides; ++draw) {
            ++weights[random() % slides];
        }
        if (const Curve curve = curveOf(weights); !curve.empty()) {
            figures.push_back(figureOf(curve));
        }
    }
    std::ranges::sort(figures);
    result.low = figures[figures.size() / 40];
    result.high = figures[figures.size() - 1 - figures.size() / 40];
    return result;
}

/// The slides that must have a result. Camelyon16's tables and folders hold both splits, of which one is evaluated.
QStringList expectedSlides(const TruthFinder& finder, const EvaluateOptions& options, const QStringList& results,
                           QStringList& notices)
{
    QStringList names = options.truth.slides.isEmpty() ? finder.describedNames() : finder.slideNames();
    for (const auto& [isInSplit, split] : {std::pair(&camelyon::isTraining, "training"), {&camelyon::isTest, "test"}}) {
        if (const qsizetype count = std::ranges::any_of(results, isInSplit) ? 0 : names.removeIf(isInSplit);
            count > 0) {
            notices.append(QString("No result is of Camelyon16's %1 split, so its %2 slides are not evaluated.")
                               .arg(split)
                               .arg(count));
        }
    }
    names += results;
    names.removeDuplicates();
    names.sort();
    return names;
}

void listMistakes(Evaluation& evaluation, const SlideTruth& truth, const LesionHits& hits)
{
    evaluation.lesions += static_cast<int>(hits.lesions.size());
    evaluation.isolated += hits.isolated;
    for (const auto& lesion : hits.lesions) {
        if (lesion.score == 0) {
            evaluation.missed.push_back(
                {.slide = truth.name, .path = truth.path, .place = lesion.place, .value = lesion.lengthUm});
        }
    }
    for (const auto& [score, place] : hits.falsePositives) {
        evaluation.falsePositives.push_back({.slide = truth.name, .path = truth.path, .place = place, .value = score});
    }
}

LesionHits hitsOn(const SlideTruth& truth, const SlideDetections& result, std::optional<double> givenMpp)
{
    const std::optional<double> mpp = result.mpp.or_else([&] { return truth.mpp ? truth.mpp->mean() : givenMpp; });
    try {
        if (!mpp && !truth.outlines.tumour.empty()) {
            throw Error("its scale is not known; give it with --mpp, or the slides with --slides");
        }
        return matchLesions(truth.outlines.tumour, truth.outlines.ignored, result.points, mpp.value_or(1));
    } catch (const Error& error) {
        throw Error(truth.name, messageOf(error));
    }
}

std::vector<SlideTruth> judgedSlides(const EvaluateOptions& options, const QMap<QString, QString>& files,
                                     Evaluation& evaluation, const JobControl& job)
{
    const TruthFinder finder(options.truth);
    std::vector<SlideTruth> truths =
        finder.truthsOf(expectedSlides(finder, options, files.keys(), evaluation.notices), options.threads, job);
    QStringList missing;
    for (const SlideTruth& truth : truths) {
        if (!truth.isKnown() || !files.contains(truth.name)) {
            (truth.isKnown() ? missing : evaluation.leftOut).append(truth.name);
        }
    }
    if (!missing.isEmpty()) {
        throw Error(options.detections, "there is no result for " + missing.join(", "));
    }
    std::erase_if(truths, [](const SlideTruth& truth) { return !truth.isKnown(); });
    if (truths.empty()) {
        throw Error(options.detections, "no annotation file or reference table speaks of any of these slides");
    }
    if (!evaluation.leftOut.isEmpty()) {
        evaluation.notices.append(
            "Left out, because nothing says whether they are normal: " + evaluation.leftOut.join(", ") + '.');
    }
    return truths;
}

} // namespace

QString Estimate::text() const
{
    return curve.empty() ? "not defined"
                         : QString("%1 (%2 to %3)").arg(value, 0, 'f', 3).arg(low, 0, 'f', 3).arg(high, 0, 'f', 3);
}

Evaluation evaluate(const EvaluateOptions& options, const JobControl& job)
{
    Evaluation evaluation;
    const QMap<QString, QString> files = findDetections(options.detections);
    const std::vector<SlideTruth> truths = judgedSlides(options, files, evaluation, job);
    std::vector<SlideDetections> results(truths.size());
    std::vector<LesionHits> hits(truths.size());
    parallelFor(truths.size(), options.threads, [&](std::size_t index) {
        job.advance("Matching lesions", static_cast<double>(index) / static_cast<double>(truths.size()));
        results[index] = readDetections(files[truths[index].name]);
        hits[index] = hitsOn(truths[index], results[index], options.mpp);
    });

    std::vector<LesionHits> counted;
    for (const auto& [truth, result, own] : std::views::zip(truths, results, hits)) {
        if (result.wasTrainedOn) {
            evaluation.trainedOn.append(truth.name);
        }
        if (camelyon::isTest(truth.name) && camelyon::isIncomplete(truth.name)) {
            evaluation.notices.append(truth.name +
                                      " is incompletely annotated, and left out of the FROC as in the challenge.");
        } else {
            listMistakes(evaluation, truth, counted.emplace_back(own));
        }
    }
    if (!evaluation.trainedOn.isEmpty()) {
        evaluation.notices.append("The model was trained or validated on these slides, which flatters it: " +
                                  evaluation.trainedOn.join(", ") + '.');
    }
    std::ranges::stable_sort(evaluation.missed, std::greater(), &Mistake::value);
    std::ranges::stable_sort(evaluation.falsePositives, std::greater(), &Mistake::value);

    const auto aucOf = [&](double SlideDetections::* score) {
        const auto curveOf = [&](std::span<const int> weights) {
            std::vector<ScoredCase> cases;
            for (const auto& [truth, result, weight] : std::views::zip(truths, results, weights)) {
                cases.insert(cases.end(), weight,
                             {.score = result.*score, .positive = truth.diagnosis == Diagnosis::Tumour});
            }
            return rocCurve(std::move(cases));
        };
        return estimate(truths.size(), options.seed, curveOf, areaUnder, job);
    };
    evaluation.slides = static_cast<int>(truths.size());
    evaluation.froc =
        estimate(counted.size(), options.seed, std::bind_front(&Froc::curve, Froc(counted)), Froc::score, job);
    evaluation.auc = aucOf(&SlideDetections::score);
    evaluation.aucOfMaximum = aucOf(&SlideDetections::maximum);
    return evaluation;
}

} // namespace histolens
