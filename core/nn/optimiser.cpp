#include "core/nn/optimiser.h"

#include "core/nn/module_weights.h"
#include <ATen/CPUGeneratorImpl.h>
#include <numbers>
#include <random>
#include <torch/cuda.h>

namespace histolens::nn {

namespace {

constexpr double momentum = 0.9;

/// A linear warm-up, then a cosine down to zero.
double cycle(double progress)
{
    constexpr double warmUp = 0.05;
    return progress < warmUp ? progress / warmUp
                             : (1 + std::cos(std::numbers::pi * (progress - warmUp) / (1 - warmUp))) / 2;
}

} // namespace

Optimiser::Optimiser(const Schedule& schedule, Compute compute)
    : m_schedule(schedule), m_compute(std::move(compute)), m_random(at::make_generator<at::CPUGeneratorImpl>())
{
}

void Optimiser::adopt(const std::string& name, const std::shared_ptr<torch::nn::Module>& module, bool isFrozen)
{
    register_module(name, module)->to(torch::Device(m_compute.device));
    for (const auto& parameter : module->named_parameters()) {
        if (isFrozen) {
            parameter->set_requires_grad(false);
            continue;
        }
        // Filters decay; norms, biases and tokens do not.
        Group& group = parameter->dim() > 1 && !parameter.key().ends_with("_token") ? m_decaying : m_others;
        std::string own = name + '_' + parameter.key();
        std::ranges::replace(own, '.', '_');
        group.weights.push_back(*parameter);
        group.firstMoments.push_back(register_buffer("first_" + own, torch::zeros_like(*parameter)));
        if (m_schedule.isAdamW) {
            group.secondMoments.push_back(register_buffer("second_" + own, torch::zeros_like(*parameter)));
        }
    }
}

void Optimiser::step(int index)
{
    const torch::NoGradGuard noGradients;
    for (const auto& [group, decay] : {std::pair(&m_decaying, m_schedule.weightDecay), {&m_others, 0}}) {
        std::vector<torch::Tensor> gradients;
        gradients.reserve(group->weights.size());
        for (const torch::Tensor& weight : group->weights) {
            gradients.push_back(std::exchange(weight.mutable_grad(), {}));
        }
        if (m_schedule.isAdamW) {
            const std::vector counts(gradients.size(), torch::full({}, index + 1.0, gradients.front().options()));
            torch::_fused_adamw_(group->weights, gradients, group->firstMoments, group->secondMoments, {}, counts,
                                 m_schedule.rate * cycle((index + 0.5) / m_schedule.steps), momentum,
                                 m_schedule.secondBeta, decay, 1e-8, false, false);
        } else {
            torch::_fused_sgd_(group->weights, gradients, group->firstMoments, decay, momentum, m_schedule.rate, 0,
                               false, false, false);
        }
    }
}

at::Generator& Optimiser::randomAt(int step)
{
    std::seed_seq parts{m_compute.seed, m_compute.seed >> 32, static_cast<std::uint64_t>(step)};
    m_random.set_current_seed(std::mt19937(parts)());
    return m_random;
}

torch::Tensor Optimiser::imagesOf(std::span<const std::uint8_t> pixels, std::int64_t side) const
{
    auto bytes = torch::empty({std::ssize(pixels)}, torch::kByte);
    std::ranges::copy(pixels, bytes.mutable_data_ptr<std::uint8_t>());
    return bytes.to(torch::Device(m_compute.device))
        .view({-1, side, side, 3})
        .permute({0, 3, 1, 2})
        .contiguous()
        .to(torch::kFloat)
        .div_(255);
}

std::shared_ptr<Network> startNetwork(const NetworkSpec& spec, at::Generator& random)
{
    auto network = makeNetwork(spec.layout, spec.normalisation, spec.pool, spec.classes);
    network->initialise(random);
    if (spec.weights) {
        const auto isNew = [&](const std::string& name) {
            return !spec.keepsHead && (isHeadTensor(spec.layout, name) || name.starts_with("head_"));
        };
        importWeights(*network, *spec.weights, isNew);
        // A new head starts quiet, or its first errors would undo what the rest has learnt.
        for (const auto& [name, tensor] : stateOf(*network)) {
            tensor.detach().mul_(isNew(name) ? 0.01 : 1);
        }
    }

    return network;
}

bool hasCuda()
{
    return torch::cuda::is_available();
}

} // namespace histolens::nn
