#include "core/engine/class_scores.h"

#include "core/base/matrix_product.h"
#include <numeric>

namespace histolens {

namespace {

cv::Mat1f applyDense(const nn::Weights& weights, const std::string& name, const cv::Mat1f& inputs)
{
    const std::vector<float>& bias = weights.at(name + ".bias").values;
    cv::Mat1f outputs(inputs.rows, static_cast<int>(bias.size()));
    for (int row = 0; row < outputs.rows; ++row) {
        std::ranges::copy(bias, outputs[row]);
    }
    multiplyMatrices(inputs, cv::Mat1f(weights.at(name + ".weight").values).reshape(1, outputs.cols), outputs,
                     {.turnsSecond = true, .adds = true});
    return outputs;
}

} // namespace

cv::Mat1f applyHead(const Model& model, const cv::Mat1f& features)
{
    if (!model.hasFeatures() || features.empty()) {
        return features;
    }
    const std::string head = nn::headName(model.layout);
    const nn::Weights& weights = *model.weights;
    if (!weights.contains(head + "_hidden.weight")) {
        return applyDense(weights, head, features);
    }
    return applyDense(weights, head, cv::max(applyDense(weights, head + "_hidden", features), 0));
}

cv::Mat1d probabilities(const cv::Mat1f& logits)
{
    cv::Mat1d shares(logits.size());
    for (int row = 0; row < logits.rows; ++row) {
        const std::span given(logits[row], logits.cols);
        const std::span odds(shares[row], shares.cols);
        // A single logit stands against one of zero.
        const double peak = given.size() == 1 ? std::max(given[0], 0.F) : std::ranges::max(given);
        std::ranges::transform(given, odds.begin(), [&](double logit) { return std::exp(logit - peak); });
        const double total = std::accumulate(odds.begin(), odds.end(), given.size() == 1 ? std::exp(-peak) : 0);
        std::ranges::transform(odds, odds.begin(), [&](double share) { return share / total; });
    }
    return shares;
}

cv::Mat1f logOdds(const cv::Mat1d& probabilities, int classIndex)
{
    constexpr double least = 1e-150;
    cv::Mat1f odds(probabilities.rows, 1);
    for (int row = 0; row < odds.rows; ++row) {
        const double* shares = probabilities[row];
        const double others = probabilities.cols == 1
                                  ? std::max(1 - shares[0], 1e-16)
                                  : std::accumulate(shares + classIndex + 1, shares + probabilities.cols,
                                                    std::accumulate(shares, shares + classIndex, least));
        *odds[row] = static_cast<float>(std::log((shares[classIndex] + least) / others));
    }
    return odds;
}

} // namespace histolens
