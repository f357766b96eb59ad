#include "core/nn/module_weights.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <torch/utils.h>

namespace histolens::nn {

Array toArray(const torch::Tensor& tensor)
{
    const auto dense = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
    const auto* first = dense.const_data_ptr<float>();
    return {.shape = dense.sizes().vec(), .values = {first, first + dense.numel()}};
}

std::map<std::string, torch::Tensor> stateOf(const torch::nn::Module& module)
{
    std::map<std::string, torch::Tensor> state;
    for (const auto& group : {module.named_parameters(), module.named_buffers()}) {
        for (const auto& item : group) {
            state.emplace(item.key(), item.value());
        }
    }
    return state;
}

Weights exportWeights(const torch::nn::Module& module)
{
    Weights weights;
    for (const auto& [name, tensor] : stateOf(module)) {
        weights.emplace(name, toArray(tensor));
    }
    return weights;
}

void importWeights(torch::nn::Module& module, const Weights& weights)
{
    const torch::NoGradGuard noGradients;
    const auto state = stateOf(module);
    for (const auto& [name, array] : weights) {
        if (!state.contains(name)) {
            throw std::invalid_argument("tensor " + name + " is not part of this architecture");
        }
    }
    for (const auto& [name, tensor] : state) {
        const auto found = weights.find(name);
        if (found == weights.end()) {
            throw std::invalid_argument("tensor " + name + " is missing");
        }
        const Array& array = found->second;
        if (array.shape != tensor.sizes().vec()) {
            throw std::invalid_argument("tensor " + name + " has the wrong shape");
        }
        if (!std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); })) {
            throw std::invalid_argument("tensor " + name + " holds a value that is not a finite number");
        }
        tensor.copy_(torch::tensor(array.values).view(array.shape));
    }
}

} // namespace histolens::nn
