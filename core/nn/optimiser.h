#pragma once

#include "core/nn/layers.h"
#include "core/nn/learner.h"

namespace histolens::nn {

/// Holds the modules of a training run and steps their weights. Its state is theirs and its own, by name.
class Optimiser : public torch::nn::Module {
public:
    Optimiser(const Schedule& schedule, Compute compute);

    /// Moves an initialised module to the device. Its parameters are trained unless it `isFrozen`.
    void adopt(const std::string& name, const std::shared_ptr<torch::nn::Module>& module, bool isFrozen = false);
    /// Uses up the gradients.
    void step(int index);

    /// Restarts the random numbers for a step, or before the first for -1. They are drawn on the CPU for every device.
    at::Generator& randomAt(int step);
    /// On the device, as RGB in 0..1 [windows, 3, side, side].
    torch::Tensor imagesOf(std::span<const std::uint8_t> pixels, std::int64_t side) const;
    torch::ScalarType precision() const { return m_compute.bf16 ? torch::kBFloat16 : torch::kFloat; }

private:
    struct Group {
        std::vector<torch::Tensor> weights, firstMoments, secondMoments;
    };

    Schedule m_schedule;
    Compute m_compute;
    at::Generator m_random;
    Group m_decaying, m_others;
};

/// Initialised, and then with the spec's weights if it has any.
std::shared_ptr<Network> startNetwork(const NetworkSpec& spec, at::Generator& random);

} // namespace histolens::nn
