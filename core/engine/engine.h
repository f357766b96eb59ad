#pragma once

#include "core/engine/precision.h"
#include "core/image/pixels.h"
#include "core/job/job_control.h"
#include "core/model/model.h"
#include <span>

namespace histolens {

class WindowNetwork;

/// Runs a model in one precision. Any number of threads may use it at once, and copies are cheap.
class Engine {
public:
    /// Auto takes the fastest precision that agrees with float32 on the sample windows, from which int8 also learns
    /// its ranges. Throws Error if the weights do not fit the model or the processor lacks the precision, and
    /// Cancelled.
    Engine(Model model, Precision requested, std::span<const Pixels> samples = {}, int threads = 0,
           const JobControl& job = {});

    /// How many samples a model needs in this precision.
    static int sampleCount(const Model& model, Precision requested);

    const Model& model() const { return m_model; }
    Precision precision() const { return m_precision; }

    // A row for each window of the model's size.
    cv::Mat1f logits(std::span<const Pixels> windows, const std::stop_token& stop = {}) const;
    cv::Mat1f features(std::span<const Pixels> windows, const std::stop_token& stop = {}) const;

    /// For a model that scans in one pass: the logits of every window of `image`, with a channel for each class.
    /// Each side of the image is the window's plus a multiple of the stride.
    cv::Mat onePass(const Pixels& image) const;
    /// For a ViT in float32: each layer's attention weights, with a row for each head and query.
    std::vector<cv::Mat1f> attention(const Pixels& window) const;

private:
    void choose(Precision requested, std::span<const Pixels> samples, int threads, const JobControl& job);
    cv::Mat1f run(std::span<const Pixels> windows) const;
    bool agree(const cv::Mat1f& outputs, const cv::Mat1f& exact) const;

    Model m_model;
    Precision m_precision = Precision::Float32;
    std::shared_ptr<WindowNetwork> m_network;
    std::shared_ptr<WindowNetwork> m_exact; ///< for the windows that overflow int8 ranges that came from samples
};

} // namespace histolens
