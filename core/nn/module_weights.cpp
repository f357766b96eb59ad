#include "core/nn/module_weights.h"

#include <format>
#include <stdexcept>

namespace histolens::nn {

namespace {

void forEachMatch(const torch::nn::Module& module, const Weights& weights, const NameFilter& isSkipped,
                  const std::function<void(const torch::Tensor&, const torch::Tensor&)>& take)
{
    const torch::NoGradGuard noGradients;
    auto state = stateOf(module);
    std::erase_if(state, [&](const auto& item) { return isSkipped && isSkipped(item.first); });
    for (const auto& [name, tensor] : state) {
        const auto found = weights.find(name);
        if (found == weights.end()) {
            throw std::invalid_argument("tensor " + name + " is missing");
        }
        if (found->second.shape != tensor.sizes().vec()) {
            throw std::invalid_argument(std::format("tensor {} has the shape {}, where {} is needed", name,
                                                    found->second.shape, tensor.sizes().vec()));
        }
        take(tensor, viewOf(found->second));
    }
    for (const auto& [name, array] : weights) {
        if (!state.contains(name) && !(isSkipped && isSkipped(name))) {
            throw std::invalid_argument("tensor " + name + " is not part of this architecture");
        }
    }
}

} // namespace

Array toArray(const torch::Tensor& tensor)
{
    const auto dense = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
    const auto* first = dense.const_data_ptr<float>();
    return {.shape = dense.sizes().vec(), .values = {first, first + dense.numel()}};
}

torch::Tensor viewOf(const Array& array)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): Torch has no constant tensors
    return torch::from_blob(const_cast<float*>(array.values.data()), array.shape);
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

void importWeights(torch::nn::Module& module, const Weights& weights, const NameFilter& isSkipped)
{
    forEachMatch(module, weights, isSkipped, [](const auto& own, const auto& given) { own.copy_(given); });
}

void lendWeights(torch::nn::Module& module, const Weights& weights, const NameFilter& isSkipped)
{
    forEachMatch(module, weights, isSkipped, [](const auto& own, const auto& given) { own.set_data(given); });
}

} // namespace histolens::nn
