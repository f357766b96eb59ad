#include "core/probe/head_fitting.h"

#include "core/base/matrix_product.h"
#include "core/embed/clusters.h"
#include "core/engine/class_scores.h"
#include "core/job/job_control.h"

namespace histolens {

namespace {

constexpr int hiddenUnits = 100;
constexpr int batchSize = 128;
constexpr int maxEpochs = 200;
/// Training stops after this many epochs, or steps if that is later, with no clear gain in the validation loss.
constexpr double leastGain = 0.01;
constexpr int patientEpochs = 4;
constexpr int patientSteps = 32;
constexpr int unvalidatedSteps = 150;

/// A linear layer with Adam's moments. Its inputs end in a column of ones, whose weights are the bias.
class Layer {
public:
    Layer(int inputs, int outputs, double reach, std::mt19937_64& random)
        : weights(outputs, inputs + 1), m_first(cv::Mat1f::zeros(weights.size())),
          m_second(cv::Mat1f::zeros(weights.size()))
    {
        cv::RNG(random()).fill(weights, cv::RNG::UNIFORM, -reach, reach);
    }

    void step(const cv::Mat1f& inputs, const cv::Mat1f& errors, double rate, double decay, int count)
    {
        multiplyMatrices(errors, inputs, m_gradient, {.turnsFirst = true});
        cv::addWeighted(m_first, 0.9, m_gradient, 0.1, 0, m_first);
        cv::multiply(m_gradient, m_gradient, m_gradient);
        cv::addWeighted(m_second, 0.999, m_gradient, 0.001, 1e-18, m_second);
        cv::sqrt(m_second, m_gradient);
        cv::divide(m_first, m_gradient, m_gradient);
        cv::addWeighted(weights, 1 - rate * decay, m_gradient,
                        -rate * std::sqrt(1 - std::pow(0.999, count)) / (1 - std::pow(0.9, count)), 0, weights);
    }

    cv::Mat1f weights; ///< [outputs, inputs + 1]

private:
    cv::Mat1f m_first, m_second, m_gradient;
};

class Head {
public:
    Head(int features, int classes, HeadKind kind, std::mt19937_64& random)
        : m_rate(kind == HeadKind::Mlp ? 0.006 : 0.01)
    {
        if (kind == HeadKind::Mlp) {
            // One more unit is overwritten with the ones.
            layers.emplace_back(features, hiddenUnits + 1, std::sqrt(2.0 / (features + hiddenUnits)), random);
            features = hiddenUnits;
        }
        layers.emplace_back(features, classes, kind == HeadKind::Mlp ? std::sqrt(6.0 / (features + classes)) : 1e-3,
                            random);
    }

    cv::Mat1d predict(const cv::Mat1f& inputs)
    {
        if (layers.size() > 1) {
            multiplyMatrices(inputs, layers.front().weights, m_hidden, {.turnsSecond = true});
            cv::max(m_hidden, 0, m_hidden);
            m_hidden.col(hiddenUnits) = 1;
        }
        multiplyMatrices(layers.size() > 1 ? m_hidden : inputs, layers.back().weights, m_logits, {.turnsSecond = true});
        return probabilities(m_logits);
    }

    double lossOn(const LabelledRows& examples)
    {
        const cv::Mat1d shares = predict(examples.rows);
        double loss = 0;
        for (int row = 0; row < shares.rows; ++row) {
            loss -= std::log(shares(row, examples.labels[row]) + 1e-12);
        }
        return loss / shares.rows;
    }

    void learn(const LabelledRows& batch)
    {
        cv::Mat1f errors = predict(batch.rows);
        for (int row = 0; row < errors.rows; ++row) {
            errors(row, batch.labels[row]) -= 1;
        }
        errors /= errors.rows;
        errors.setTo(0, cv::abs(errors) < 1e-12); // smaller numbers would slow the products down
        ++steps;
        constexpr double decay = 1;
        if (layers.size() > 1) {
            multiplyMatrices(errors, layers.back().weights, m_hiddenErrors);
            m_hiddenErrors.setTo(0, m_hidden == 0);
            layers.front().step(batch.rows, m_hiddenErrors, m_rate, decay, steps);
        }
        layers.back().step(layers.size() > 1 ? m_hidden : batch.rows, errors, m_rate, decay, steps);
    }

    std::vector<Layer> layers;
    int steps = 0;

private:
    double m_rate;
    cv::Mat1f m_hidden, m_logits, m_hiddenErrors;
};

/// Gives each feature a mean of 0 and a deviation of 1 over the training examples.
struct Standardiser {
    explicit Standardiser(const cv::Mat1f& rows)
    {
        cv::reduce(rows, means, 0, cv::REDUCE_AVG);
        cv::reduce(rows - cv::repeat(means, rows.rows, 1), factors, 0, cv::REDUCE_SUM2);
        cv::sqrt(factors / rows.rows, factors);
        factors = 1 / cv::max(factors, 1e-3 * cv::mean(factors)[0] + 1e-9);
    }

    /// Also adds the column of ones.
    LabelledRows operator()(const LabelledRows& examples) const
    {
        cv::Mat1f rows(examples.rows.rows, means.cols + 1, 1);
        for (int row = 0; row < rows.rows; ++row) {
            const float* given = examples.rows[row];
            std::transform(given, given + means.cols, means[0], rows[row], std::minus());
            std::transform(factors[0], factors[0] + means.cols, rows[row], rows[row], std::multiplies());
        }
        return {.rows = rows, .labels = examples.labels};
    }

    cv::Mat1f means, factors;
};

nn::Weights weightsOf(const std::vector<cv::Mat1f>& layers, const Standardiser& standardiser, const std::string& name)
{
    nn::Weights weights;
    for (const cv::Mat1f& layer : layers) {
        const bool isHidden = &layer != &layers.back();
        const int outputs = layer.rows - (isHidden ? 1 : 0);
        cv::Mat1f matrix = layer(cv::Rect(0, 0, layer.cols - 1, outputs)).clone();
        cv::Mat1f bias = layer(cv::Rect(layer.cols - 1, 0, 1, outputs)).clone();
        for (int row = 0; &layer == &layers.front() && row < outputs; ++row) {
            cv::multiply(matrix.row(row), standardiser.factors, matrix.row(row));
            bias(row) -= static_cast<float>(matrix.row(row).dot(standardiser.means));
        }
        const std::string own = name + (isHidden ? "_hidden" : "");
        weights[own + ".weight"] = {.shape = {outputs, matrix.cols}, .values = {matrix[0], matrix[0] + matrix.total()}};
        weights[own + ".bias"] = {.shape = {outputs}, .values = {bias[0], bias[0] + outputs}};
    }
    return weights;
}

} // namespace

LabelledRows LabelledRows::subset(std::span<const int> positions) const
{
    LabelledRows some{.rows = takeRows(rows, positions)};
    std::ranges::transform(positions, std::back_inserter(some.labels),
                           [this](int position) { return labels[position]; });
    return some;
}

Model fitHead(const Model& encoder, const QStringList& classes, HeadKind kind, const LabelledRows& training,
              const LabelledRows& validation, std::mt19937_64& random, const std::stop_token& stop)
{
    const Standardiser standardised(training.population.empty() ? training.rows : training.population);
    const LabelledRows examples = standardised(training);
    const LabelledRows held = standardised(validation);
    Head head(training.rows.cols, static_cast<int>(classes.size()), kind, random);
    std::vector<int> order(examples.labels.size());
    std::ranges::iota(order, 0);
    const auto batches = static_cast<int>((order.size() + batchSize - 1) / batchSize);

    std::vector<cv::Mat1f> best(head.layers.size());
    double leastLoss = INFINITY;
    for (int epoch = 0, until = held.labels.empty() ? unvalidatedSteps : 1; epoch < maxEpochs && head.steps < until;
         ++epoch) {
        throwIfCancelled(stop);
        std::ranges::shuffle(order, random);
        for (const auto& positions : order | std::views::chunk((std::ssize(order) + batches - 1) / batches)) {
            head.learn(examples.subset(positions));
        }
        if (const double loss = held.labels.empty() ? -epoch : head.lossOn(held); loss < leastLoss || epoch == 0) {
            if (!held.labels.empty() && loss < leastLoss - leastGain) {
                until = head.steps + std::max(patientSteps, patientEpochs * batches);
            }
            leastLoss = loss;
            std::ranges::transform(head.layers, best.begin(), [](const Layer& layer) { return layer.weights.clone(); });
        }
    }
    Model model = encoder;
    model.classes = classes;
    model.positive = findPositive(classes);
    model.weights = std::make_shared<const nn::Weights>(weightsOf(best, standardised, nn::headName(encoder.layout)));
    return model;
}

Model joinHead(const Model& encoder, Model head)
{
    nn::Weights weights = *head.weights;
    std::ranges::copy_if(*encoder.weights, std::inserter(weights, weights.end()),
                         [&](const auto& tensor) { return !nn::isHeadTensor(encoder.layout, tensor.first); });
    head.weights = std::make_shared<const nn::Weights>(std::move(weights));
    head.operatingPoint = OperatingPoint::unsmoothed();
    return head;
}

} // namespace histolens
