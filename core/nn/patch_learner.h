#pragma once

#include "core/nn/invariant_layout.h"
#include "core/nn/weights.h"

#include <memory>
#include <span>

namespace histolens::nn {

/// Trains an invariant network one batch at a time. Pixels are windows of 8-bit RGB, [count, 96, 96, 3].
class PatchLearner {
public:
    struct Settings {
        InvariantLayout layout;
        Normalisation normalisation;
        int steps = 0; ///< the length of the learning-rate cycle
        double peakLearningRate = 0.005;
        double weightDecay = 0.15;
        double labelSmoothing = 0.1;
        bool bf16 = false;
        std::uint64_t seed = 0;
        std::string device = "cpu"; ///< as LibTorch names it, such as "cuda"
    };

    explicit PatchLearner(const Settings& settings);
    ~PatchLearner();

    /// Augments the batch, takes one AdamW step, and returns the cross-entropy.
    double learn(std::span<const std::uint8_t> pixels, std::span<const std::int64_t> labels);

    /// Class probabilities [count, classes] by the averaged weights.
    std::vector<float> predict(std::span<const std::uint8_t> pixels);

    /// A moving average over recent steps, which validates better and more steadily than the last step.
    Weights averagedWeights() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace histolens::nn
