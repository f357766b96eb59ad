#pragma once

#include "core/engine/onednn_layers.h"
#include "core/engine/window_network.h"

namespace histolens {

class InvariantNetwork : public WindowNetwork {
public:
    InvariantNetwork(const nn::FoldedInvariantNet& folded, Precision precision);

    cv::Mat1f run(std::span<const Pixels> windows, const Watcher& watcher) override;
    /// The logits of every window of `image`, with a channel for each class.
    cv::Mat onePass(const Pixels& image);

private:
    struct Block {
        Convolution first, second, shortcut;
    };
    Plan plan(Features x);

    Precision m_precision;
    std::vector<Convolution> m_stem;
    std::vector<Block> m_blocks;
    std::unique_ptr<Convolution> m_head;
    Runner m_runner{[this](const Features& input) { return plan(input); }};
};

} // namespace histolens
