#pragma once

#include "core/engine/precision.h"
#include "core/image/pixels.h"
#include "core/model/model.h"

#include <memory>
#include <span>

namespace histolens {

/// Runs a model in one precision, through oneDNN. Any number of threads may use it at once.
class Engine {
public:
    /// `precision` is not Auto. Throws Error if the weights do not fit the model, or the processor lacks the precision.
    Engine(const Model& model, Precision precision);
    Engine(Engine&&) noexcept;
    Engine& operator=(Engine&&) noexcept;
    ~Engine();

    /// An engine in the `requested` precision or, for Auto, in the fastest that agrees with float32 on the samples.
    static Engine choose(const Model& model, Precision requested, std::span<const Pixels> samples);

    Precision precision() const;

    /// The logits of every window of `image` in one pass, with a channel per class.
    /// Each side of the image is the window's plus a multiple of the stride.
    cv::Mat logits(const Pixels& image) const;

private:
    class Network;
    std::unique_ptr<Network> m_network;
};

/// For each window, the logarithm of the odds of the last class against all others.
cv::Mat1f tumourLogits(const cv::Mat& logits);

} // namespace histolens
