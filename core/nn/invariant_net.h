#pragma once

#include "core/nn/layers.h"

#include <torch/nn/module.h>
#include <torch/types.h>

namespace histolens::nn {

/// Applies one of four turns, with a flip if `orientation` is 4 to 7, to the last two axes.
torch::Tensor orient(const torch::Tensor& x, int orientation);

/// A convolution whose filters come in sets of eight orientations (Cohen and Welling 2016), and its batch norm.
class GroupConvolution : public Layer {
public:
    static constexpr std::int64_t fromRgb = 0;

    GroupConvolution(std::int64_t setsIn, std::int64_t setsOut, std::int64_t size, int stride);

    torch::Tensor forward(const torch::Tensor& x);
    FoldedConvolution folded() const;

private:
    torch::Tensor filters() const;

    int m_stride;
    torch::Tensor m_weight, m_scale, m_shift, m_mean, m_variance;
    mutable torch::Tensor m_filterIndices; ///< made on first use
};

class ResidualBlock : public Layer {
public:
    ResidualBlock(std::int64_t setsIn, std::int64_t setsOut);

    torch::Tensor forward(const torch::Tensor& input);
    FoldedBlock folded() const;

private:
    std::shared_ptr<GroupConvolution> m_first, m_second, m_shortcut;
};

/// A network without padding, so that one pass over a large image scores each of its windows, and with
/// group convolutions, so that a score is the same in all eight orientations.
class InvariantNet : public Network {
public:
    InvariantNet(const InvariantLayout& layout, Normalisation normalisation);

    torch::Tensor features(const torch::Tensor& images) override;
    torch::Tensor logitsOf(const torch::Tensor& features) override;
    FoldedInvariantNet folded() const;

private:
    std::shared_ptr<GroupConvolution> m_stem1, m_stem2;
    std::shared_ptr<ResidualBlock> m_block1, m_block2;
    torch::Tensor m_headWeight, m_headBias;
};

} // namespace histolens::nn
