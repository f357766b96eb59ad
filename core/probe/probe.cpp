#include "core/probe/probe.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/engine/class_scores.h"
#include "core/evaluate/classification.h"
#include "core/job/in_order.h"
#include "core/job/parallel.h"
#include "core/slide/open_source.h"
#include "core/train/examples.h"
#include <QFileInfo>

namespace histolens {

namespace {

Spread spreadOf(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(values, mean, deviation);
    return values.empty() ? Spread{.mean = NAN, .deviation = NAN} : Spread{.mean = mean[0], .deviation = deviation[0]};
}

ProbeResult describeItems(const ProbeOptions& options, const JobControl& job)
{
    ProbeResult result{.items = listProbeItems(options.source, job), .repeats = options.repeats};
    QSet<QString> classes;
    QSet<QString> groups;
    for (const ProbeItem& item : result.items) {
        classes.insert(item.label);
        groups.insert(item.group);
    }
    result.classes = classes.values();
    std::ranges::sort(result.classes, comesBefore);
    if (classes.size() < 2 || classes.size() > Model::maxMappedClasses) {
        throw Error(options.source.path, QString("it must have examples of 2 to %1 classes, and has %2")
                                             .arg(Model::maxMappedClasses)
                                             .arg(classes.size()));
    }
    for (const ProbeItem& item : result.items) {
        result.labels.push_back(static_cast<int>(result.classes.indexOf(item.label)));
    }
    result.groups = groups.contains(QString()) ? 0 : groups.size();
    result.splitting = options.splitting.value_or(result.groups > 0 ? Splitting::Grouped : Splitting::Random);
    result.hasSlides = result.items.front().roi.area.isEmpty() && isWholeSlide(result.items.front().roi.path);
    return result;
}

struct Repeat {
    std::vector<int> tested;
    cv::Mat1d probabilities;
    ClassMetrics metrics;
};

void measure(ProbeResult& result, const Model& encoder, const LabelledRows& all, const Splitter& splitter,
             const ProbeOptions& options, const JobControl& job)
{
    const auto classes = static_cast<int>(result.classes.size());
    result.votes = cv::Mat1i::zeros(all.rows.rows, classes);
    result.heldOut = cv::Mat1d::zeros(result.votes.size());
    cv::Mat1d figures; // a row for each repeat: each class's F1, the weighted one and the AUC
    InOrder<Repeat> ordered([&](const Repeat& repeat) {
        for (int row = 0; const int item : repeat.tested) {
            result.heldOut.row(item) += repeat.probabilities.row(row);
            ++result.votes(item, likeliestOf(repeat.probabilities, row++));
        }
        std::vector<double> own = repeat.metrics.f1;
        own.append_range(std::array{repeat.metrics.weightedF1, repeat.metrics.auc});
        figures.push_back(cv::Mat1d(own, true).reshape(1, 1));
    });
    parallelFor(options.repeats, options.embedding.threads, [&](std::size_t index) {
        job.advance("Fitting", static_cast<double>(index) / options.repeats);
        Random random = randomFor(options.seed, index, 0);
        const auto [training, validation, tested] = splitter.draw(random);
        const Model head = fitHead(encoder, result.classes, options.head, all.subset(training), all.subset(validation),
                                   random, job.stop);
        const LabelledRows test = all.subset(tested);
        const cv::Mat1d shares = probabilities(applyHead(head, test.rows));
        ordered.put(index, {.tested = tested, .probabilities = shares, .metrics = measureClasses(shares, test.labels)});
    });
    for (int item = 0; item < all.rows.rows; ++item) {
        result.heldOut.row(item) /= std::max(1.0, cv::sum(result.votes.row(item))[0]);
    }
    const auto spreadAt = [&](int column) { return spreadOf(figures.col(column).clone()); };
    std::ranges::transform(std::views::iota(0, classes), std::back_inserter(result.f1), spreadAt);
    result.weightedF1 = spreadAt(classes);
    result.auc = spreadAt(classes + 1);
}

} // namespace

cv::Mat1i ProbeResult::confusion() const
{
    cv::Mat1i counts = cv::Mat1i::zeros(votes.cols, votes.cols);
    for (int item = 0; item < votes.rows; ++item) {
        counts.row(labels[item]) += votes.row(item);
    }
    return counts;
}

ProbeResult probe(const Model& encoder, const ProbeOptions& options, const JobControl& job)
{
    ProbeResult result = describeItems(options, job);
    Random random = randomFor(options.seed, 0, 1);
    Parts last;
    const Splitter splitter = [&] {
        try {
            Splitter made(result.items, result.labels, result.classes, result.splitting);
            last = made.draw(random);
            return made;
        } catch (const Error& error) {
            throw Error(options.source.path, messageOf(error));
        }
    }();
    if (!options.out.isEmpty()) {
        requireWritable(options.out);
    }
    const RoiFeatures features =
        embedRois(result.items | std::views::transform(&ProbeItem::roi) | std::ranges::to<std::vector>(), encoder,
                  options.embedding, job);
    result.cached = features.cached;
    const LabelledRows all{.rows = features.rows, .labels = result.labels};
    measure(result, encoder, all, splitter, options, job);

    if (!options.out.isEmpty()) {
        // An official test split stays unseen, so that the model can be scored on it.
        last[0].append_range(result.splitting == Splitting::Official ? std::vector<int>() : last[2]);
        Model model = joinHead(encoder, fitHead(encoder, result.classes, options.head, all.subset(last[0]),
                                                all.subset(last[1]), random, job.stop));
        model.name = QFileInfo(options.out).completeBaseName();
        model.scope = "This classifier knows only " + result.classes.join(", ") + '.';
        model.mpp = features.mpp >= Mpp::least && features.mpp <= Mpp::most ? features.mpp : 0;
        model.provenance = {{"program", "Histolens " HISTOLENS_VERSION},
                            {"encoder", encoder.name},
                            {"encoder_sha256", encoder.sha256},
                            {"examples", all.rows.rows},
                            {"tiled", options.embedding.isTiled || result.hasSlides},
                            {"f1_weighted", result.weightedF1.mean}};
        saveModel(options.out, model);
    }
    return result;
}

} // namespace histolens
