#pragma once

#include "core/nn/weights.h"

#include <torch/nn/module.h>
#include <torch/types.h>

namespace histolens::nn {

Array toArray(const torch::Tensor& tensor);

/// A module's parameters and buffers, by name.
std::map<std::string, torch::Tensor> stateOf(const torch::nn::Module& module);

Weights exportWeights(const torch::nn::Module& module);

/// Throws std::invalid_argument, naming the tensor, if one is missing, left over, misshapen or not finite.
void importWeights(torch::nn::Module& module, const Weights& weights);

} // namespace histolens::nn
