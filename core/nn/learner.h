#pragma once

#include "core/nn/layout.h"
#include <memory>
#include <optional>
#include <span>

namespace histolens::nn {

/// Square windows of 8-bit RGB, one after another.
struct Batch {
    std::vector<std::uint8_t> pixels;
    std::vector<std::int64_t> labels; ///< of the first windows; the rest are unlabelled
};

struct Losses {
    double main = 0;
    std::optional<double> contrastive;
};

struct Schedule {
    /// AdamW with a warm-up and a cosine decay, or else SGD with momentum 0.9 at a constant rate.
    bool isAdamW = true;
    double rate = 0.005;
    double weightDecay = 0.15;
    double secondBeta = 0.999;
    int steps = 0;
};

struct Compute {
    bool bf16 = false;
    std::uint64_t seed = 0;
    std::string device = "cpu"; ///< as LibTorch names it, such as "cuda"
};

/// A network with all that it needs to be fed.
struct NetworkSpec {
    Layout layout;
    Normalisation normalisation;
    int windowPx = InvariantLayout::windowPx;
    Pool pool = Pool::Mean;
    std::int64_t classes = 0;
    std::shared_ptr<const Weights> weights; ///< null to start from chance
    bool keepsHead = false;                 ///< of those weights
};

/// Trains a network one batch at a time. What it does at a step depends only on its state, the batch and the step.
class Learner {
public:
    Learner() = default;
    Learner(const Learner&) = delete;
    Learner& operator=(const Learner&) = delete;
    virtual ~Learner() = default;

    virtual Losses learn(const Batch& batch, int step) = 0;
    /// How the network sees the batch's first windows: [rows, windows, side, side, 3] in 0..1.
    virtual Array preview(const Batch& batch, int step, std::int64_t count) = 0;
    /// What a model file gets.
    virtual Weights weights() const = 0;
    /// All that a checkpoint needs.
    virtual Weights state() const = 0;
    /// Throws std::invalid_argument, naming a tensor that does not fit.
    virtual void restore(const Weights& state) = 0;
};

struct DetectorRecipe {
    bool variesAsPaper = false; ///< eight orientations and its colour jitter, rather than our own augmentation
    double gamma = 0;           ///< the weight of the contrastive loss
    double temperature = 0.5;
    double labelSmoothing = 0.1;
    bool averagesWeights = true; ///< over recent steps, which validates better and more steadily than the last step
    Schedule schedule;
};

class DetectorLearner : public Learner {
public:
    /// Class probabilities [windows, classes].
    virtual std::vector<float> predict(std::span<const std::uint8_t> pixels) = 0;
};

/// With a teacher, which has the same classes and field of view, the network learns its scores for blends of windows.
/// Throws std::invalid_argument if weights do not fit.
std::unique_ptr<DetectorLearner> makeDetectorLearner(const NetworkSpec& network, const DetectorRecipe& recipe,
                                                     const Compute& compute,
                                                     const std::optional<NetworkSpec>& teacher = {});

struct AutoencoderRecipe {
    double maskedShare = 0.75;
    VitLayout decoder; ///< only its width, depth, hidden size and heads count
    Schedule schedule;
};

std::unique_ptr<Learner> makeAutoencoderLearner(const NetworkSpec& encoder, const AutoencoderRecipe& recipe,
                                                const Compute& compute);

/// Whether this LibTorch has CUDA, and finds a device for it.
bool hasCuda();

} // namespace histolens::nn
