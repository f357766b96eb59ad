#pragma once

#include "core/nn/weights.h"
#include <functional>
#include <torch/nn/module.h>
#include <torch/types.h>
#include <torch/utils.h>

namespace histolens::nn {

Array toArray(const torch::Tensor& tensor);
/// A tensor over the array's memory, which must outlive it and must not be written through it.
torch::Tensor viewOf(const Array& array);

/// A module's parameters and buffers, by name.
std::map<std::string, torch::Tensor> stateOf(const torch::nn::Module& module);
Weights exportWeights(const torch::nn::Module& module);

using NameFilter = std::function<bool(const std::string&)>;

// These throw std::invalid_argument, naming the tensor, if one is missing, left over or misshapen.
// Tensors that `isSkipped` accepts are ignored on both sides.
/// Copies into a module that is initialised.
void importWeights(torch::nn::Module& module, const Weights& weights, const NameFilter& isSkipped = {});
/// Makes the module use the arrays' own memory, for inference while they last.
void lendWeights(torch::nn::Module& module, const Weights& weights, const NameFilter& isSkipped = {});

} // namespace histolens::nn
