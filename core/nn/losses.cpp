#include "core/nn/losses.h"

namespace histolens::nn {

torch::Tensor crossEntropy(const torch::Tensor& logits, const torch::Tensor& targets, double smoothing)
{
    constexpr int noIgnoredClass = -100;
    return torch::cross_entropy_loss(logits, targets, {}, at::Reduction::Mean, noIgnoredClass, smoothing);
}

torch::Tensor contrastiveLoss(const torch::Tensor& projections, double temperature)
{
    const std::int64_t count = projections.size(0);
    const auto units = projections / projections.norm(2, 1, true).clamp_min(1e-12);
    const auto similarity = (units.mm(units.t()) / temperature).fill_diagonal_(-1e9);
    const auto partners = torch::arange(count, projections.options().dtype(torch::kLong)).roll(count / 2);
    return 2 * crossEntropy(similarity, partners); // the sum of the two directions' means
}

} // namespace histolens::nn
