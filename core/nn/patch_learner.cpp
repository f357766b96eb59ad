#include "core/nn/patch_learner.h"

#include "core/nn/augmentation.h"
#include "core/nn/invariant_net.h"
#include "core/nn/module_weights.h"

#include <ATen/CPUGeneratorImpl.h>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

namespace histolens::nn {
namespace {

torch::Tensor toImages(std::span<const std::uint8_t> pixels, torch::Device device)
{
    constexpr int side = InvariantLayout::windowPx;
    auto bytes = torch::empty({std::ssize(pixels)}, torch::kByte);
    std::ranges::copy(pixels, bytes.mutable_data_ptr<std::uint8_t>());
    return bytes.to(device).view({-1, side, side, 3}).permute({0, 3, 1, 2}).contiguous().to(torch::kFloat).div_(255);
}

/// A linear warm-up, then a cosine down to zero.
double cycle(double progress)
{
    constexpr double warmUp = 0.05;
    return progress < warmUp ? progress / warmUp
                             : (1 + std::cos(std::numbers::pi * (progress - warmUp) / (1 - warmUp))) / 2;
}

/// Filters decay; norms and biases do not.
std::vector<torch::optim::OptimizerParamGroup> decayGroups(const InvariantNet& network, double decay)
{
    std::vector<torch::Tensor> filters;
    std::vector<torch::Tensor> others;
    for (const auto& parameter : network.parameters()) {
        (parameter.dim() > 1 ? filters : others).push_back(parameter);
    }
    const auto options = [](double amount) {
        return std::make_unique<torch::optim::AdamWOptions>(torch::optim::AdamWOptions().weight_decay(amount));
    };
    return {{filters, options(decay)}, {others, options(0)}};
}

} // namespace

struct PatchLearner::State {
    Settings settings;
    torch::Device device{settings.device};
    /// On the CPU for every device, so that a seed means the same on each.
    at::Generator random = at::make_generator<at::CPUGeneratorImpl>(settings.seed);
    InvariantNet network{settings.layout, settings.normalisation, random};
    InvariantNet average{settings.layout, settings.normalisation, random};
    torch::optim::AdamW optimiser{decayGroups(network, settings.weightDecay)};
    torch::ScalarType precision = settings.bf16 ? torch::kBFloat16 : torch::kFloat;
    int step = 0;
};

PatchLearner::PatchLearner(const Settings& settings) : m_state(new State{.settings = settings})
{
    m_state->network.to(m_state->device);
    m_state->average.to(m_state->device);
    m_state->average.eval();
}

PatchLearner::~PatchLearner() = default;

double PatchLearner::learn(std::span<const std::uint8_t> pixels, std::span<const std::int64_t> labels)
{
    State& state = *m_state;
    const double rate = state.settings.peakLearningRate * cycle((state.step + 0.5) / state.settings.steps);
    for (auto& group : state.optimiser.param_groups()) {
        group.options().set_lr(rate);
    }
    const auto images = augment(toImages(pixels, state.device), {}, state.random).to(state.precision);
    const auto targets = torch::tensor(at::IntArrayRef(labels.data(), labels.size())).to(state.device);
    constexpr int noIgnoredClass = -100;
    const auto loss = torch::cross_entropy_loss(state.network.forward(images).flatten(1), targets, {},
                                                at::Reduction::Mean, noIgnoredClass, state.settings.labelSmoothing);
    state.optimiser.zero_grad();
    loss.backward();
    state.optimiser.step();
    ++state.step;

    // The average looks back over the last twentieth of the steps so far.
    const torch::NoGradGuard noGradients;
    const double share = std::min(1.0, 20.0 / state.step);
    const auto latest = stateOf(state.network);
    for (const auto& [name, tensor] : stateOf(state.average)) {
        tensor.lerp_(latest.at(name), share);
    }
    return loss.item<double>();
}

std::vector<float> PatchLearner::predict(std::span<const std::uint8_t> pixels)
{
    const torch::NoGradGuard noGradients;
    return toArray(
               m_state->average.forward(toImages(pixels, m_state->device).to(m_state->precision)).flatten(1).softmax(1))
        .values;
}

Weights PatchLearner::averagedWeights() const
{
    return exportWeights(m_state->average);
}

} // namespace histolens::nn
