#include "core/nn/script_network.h"

#include "core/nn/module_weights.h"
#include <ATen/CPUGeneratorImpl.h>
#include <spanstream>
#include <torch/csrc/jit/serialization/import.h>

namespace histolens::nn {

namespace {

template <typename Work>
auto explained(const Work& work)
{
    const auto complain = [](std::string_view text) {
        // The cause follows a long trace.
        text = text.substr(0, text.find_last_not_of('\n') + 1);
        return std::invalid_argument("its TorchScript fails: " + std::string(text.substr(text.rfind('\n') + 1)));
    };
    try {
        return work();
    } catch (const c10::Error& error) {
        throw complain(error.what_without_backtrace());
    } catch (const std::exception& error) {
        throw complain(error.what());
    }
}

} // namespace

struct ScriptNetwork::State {
    torch::jit::Module program;
    Normalisation normalisation;
    std::int64_t windowPx = 0;
    bool givesProbabilities = false;

    torch::Tensor run(const torch::Tensor& images)
    {
        const torch::NoGradGuard noGradients;
        const auto output = program.forward({images.contiguous(torch::MemoryFormat::ChannelsLast)}).toTensor();
        return output.reshape({images.size(0), -1}).to(torch::kFloat);
    }
};

ScriptNetwork::ScriptNetwork(std::string_view file, Normalisation normalisation, int windowPx)
    : m_state(new State{.normalisation = std::move(normalisation), .windowPx = windowPx})
{
    explained([&] {
        std::ispanstream stream(file);
        m_state->program = torch::jit::load(stream, torch::kCPU);
        m_state->program.eval();
        // No logits stay within 0 to 1 for inputs as wild as these.
        const auto noise = torch::randn({4, 3, windowPx, windowPx}, at::make_generator<at::CPUGeneratorImpl>(0));
        const auto output = m_state->run((noise + 1) * torch::tensor({1.F, -3.F, 100.F, -100.F}).view({4, 1, 1, 1}));
        m_state->givesProbabilities = output.ge(0).logical_and(output.le(1)).all().item<bool>() &&
                                      (output.size(1) == 1 || (output.sum(1) - 1).abs().max().item<float>() < 1e-3);
    });
}

ScriptNetwork::~ScriptNetwork() = default;

Array ScriptNetwork::logits(std::span<const std::uint8_t> pixels) const
{
    return explained([&] {
        auto images = torch::empty({std::ssize(pixels)});
        std::ranges::copy(pixels, images.mutable_data_ptr<float>());
        const auto& [mean, deviation] = m_state->normalisation;
        images = images.view({-1, m_state->windowPx, m_state->windowPx, 3})
                     .div_(255)
                     .sub_(torch::tensor(mean))
                     .div_(torch::tensor(deviation));
        const auto output = m_state->run(images.permute({0, 3, 1, 2}));
        if (!m_state->givesProbabilities) {
            return toArray(output);
        }
        return toArray(output.size(1) == 1 ? output.logit(1e-7) : output.clamp_min(1e-37).log());
    });
}

} // namespace histolens::nn
