#pragma once

#include <torch/types.h>

namespace histolens::nn {

/// Zheng et al.'s equation 3, for projections [2 * pairs, size] whose second half holds the partners of the first.
torch::Tensor contrastiveLoss(const torch::Tensor& projections, double temperature);
/// The mean over the batch. Targets are classes, or rows of probabilities.
torch::Tensor crossEntropy(const torch::Tensor& logits, const torch::Tensor& targets, double smoothing = 0);

} // namespace histolens::nn
