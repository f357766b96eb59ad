#include "core/train/detector_sampler.h"

#include <QJsonArray>

namespace histolens {

namespace {

constexpr double hardShare = 0.25; ///< of the negatives
constexpr std::size_t candidates = 2000;
constexpr std::size_t hardCount = 400;

} // namespace

Example DetectorSampler::negativeFor(qint64 seed) const
{
    Random random(seed);
    const int label = static_cast<int>(random() % (m_classes - 1));
    return {.window = m_data.training->draw(label, random), .label = label};
}

nn::Batch DetectorSampler::batchFor(int step, const QJsonArray& hard) const
{
    const auto labelled = static_cast<std::size_t>(m_options.batch);
    return makeBatch(labelled * (m_data.unlabelled ? 2 : 1), m_options.threads, [&](std::size_t index) -> Example {
        Random random = randomFor(m_options.seed, step, index);
        if (index >= labelled) {
            return {.window = m_data.unlabelled->draw(0, random), .label = -1};
        }
        const int label = static_cast<int>(random() % m_classes);
        if (label < m_classes - 1 && !hard.isEmpty() && unitRandom(random) < hardShare) {
            return negativeFor(hard[static_cast<qsizetype>(random() % hard.size())].toInteger());
        }
        return {.window = m_data.training->draw(label, random), .label = label};
    });
}

std::vector<ScoredCase> DetectorSampler::scoreAll(nn::DetectorLearner& learner, std::size_t count,
                                                  const std::function<Example(std::size_t)>& example) const
{
    std::vector<ScoredCase> cases;
    while (cases.size() < count) {
        const nn::Batch batch =
            makeBatch(std::min<std::size_t>(m_options.batch, count - cases.size()), m_options.threads,
                      [&, first = cases.size()](std::size_t index) { return example(first + index); });
        const std::vector<float> probabilities = learner.predict(batch.pixels);
        for (std::size_t end = 0; const std::int64_t label : batch.labels) {
            end += m_classes;
            cases.push_back({.score = std::isnan(probabilities[end - 1]) ? 0 : probabilities[end - 1],
                             .positive = label == m_classes - 1});
        }
    }
    return cases;
}

QJsonArray DetectorSampler::mine(nn::DetectorLearner& learner, int step, const QJsonArray& hard) const
{
    std::vector<qint64> seeds;
    std::ranges::transform(hard, std::back_inserter(seeds), [](const auto& seed) { return seed.toInteger(); });
    Random random = randomFor(~m_options.seed, step, 0);
    std::generate_n(std::back_inserter(seeds), candidates, [&] { return static_cast<qint64>(random() >> 12); });
    std::vector<ScoredCase> scores =
        scoreAll(learner, seeds.size(), [&](std::size_t index) { return negativeFor(seeds[index]); });
    std::vector<std::size_t> order(seeds.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return scores[index].score; });
    // The same window can be drawn from many seeds, and then has the same score.
    order.erase(std::ranges::unique(order, {}, [&](std::size_t index) { return scores[index].score; }).begin(),
                order.end());
    QJsonArray hardest;
    for (const std::size_t index : order | std::views::take(std::min(hardCount, order.size() / 5 + 1))) {
        hardest.append(seeds[index]);
    }
    return hardest;
}

double DetectorSampler::validate(nn::DetectorLearner& learner) const
{
    return rocAuc(scoreAll(learner, m_data.validation->validationCount(),
                           [this](std::size_t index) { return m_data.validation->validationExample(index); }));
}

} // namespace histolens
