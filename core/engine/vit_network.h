#pragma once

#include "core/engine/token_layers.h"
#include "core/engine/window_network.h"

namespace histolens {

class VitNetwork : public WindowNetwork {
public:
    VitNetwork(const nn::FoldedVit& folded, const Model& model, Precision precision, const Calibration& calibration);

    cv::Mat1f run(std::span<const Pixels> windows, const Watcher& watcher) override;
    /// For each layer its attention weights, with a row for each head and query. It needs float32.
    /// Uses as many threads as setMathThreads has given the calling one.
    std::vector<cv::Mat1f> attention(const Pixels& window);

private:
    /// What a watcher sees of each block, in order.
    enum Watched : std::uint8_t { FirstNorm, Attention, Mixed, SecondNorm, Hidden, WatchedCount };
    struct Block {
        std::array<Encoding, WatchedCount> encodings;
        Convolution qkv, projection, expansion;
        std::optional<Convolution> gate;
        Convolution contraction;
    };

    Plan plan(const Features& patches);
    cv::Mat1f tokensOf(const Pixels& window, const Watcher& watcher, int threads = 1);
    void normalise(cv::Mat1f& tokens) const;

    nn::VitLayout m_layout;
    nn::Pool m_pool;
    Precision m_precision;
    Convolution m_patches;
    cv::Mat1f m_firstTokens, m_normScale, m_normShift;
    std::vector<Block> m_blocks;
    Runner m_runner{[this](const Features& input) { return plan(input); }};
};

} // namespace histolens
