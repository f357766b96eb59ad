#include "core/nn/invariant_net.h"

#include "core/nn/module_weights.h"

#include <cmath>
#include <torch/utils.h>

namespace histolens::nn {
namespace {

constexpr int orientations = 8;
constexpr double normEpsilon = 1e-5;
constexpr double normMomentum = 0.05;

/// Entry h is the orientation k for which `outer` after k equals h.
torch::Tensor orientationShuffle(int outer)
{
    const auto mark = torch::arange(9).view({3, 3});
    std::vector<std::int64_t> shuffle(orientations);
    for (int h = 0; h < orientations; ++h) {
        for (int k = 0; k < orientations; ++k) {
            if (orient(orient(mark, k), outer).equal(orient(mark, h))) {
                shuffle[h] = k;
            }
        }
    }
    return torch::tensor(shuffle);
}

/// For each value of the full bank of filters [out, height, width, in], the position of the weight that it repeats.
torch::Tensor filterIndices(const torch::Tensor& weight)
{
    static const auto shuffles = [] {
        std::vector<torch::Tensor> all(orientations);
        for (int g = 0; g < orientations; ++g) {
            all[g] = orientationShuffle(g);
        }
        return all;
    }();
    const auto positions = torch::arange(weight.numel()).view(weight.sizes());
    const bool takesRgb = weight.dim() == 4;
    std::vector<torch::Tensor> turned(orientations);
    for (int g = 0; g < orientations; ++g) {
        turned[g] = takesRgb ? orient(positions, g) : orient(positions.index_select(2, shuffles[g]), g).flatten(1, 2);
    }
    return torch::stack(turned, 1).flatten(0, 1).permute({0, 2, 3, 1}).contiguous();
}

torch::Tensor perChannel(const torch::Tensor& perSet)
{
    return perSet.repeat_interleave(orientations);
}

/// The eight channels of a set must share their statistics, or the symmetry is lost.
torch::Tensor sharedInSets(const torch::Tensor& statistic)
{
    return perChannel(statistic.view({-1, orientations}).mean(1));
}

} // namespace

torch::Tensor orient(const torch::Tensor& x, int orientation)
{
    return (orientation > 3 ? x.flip(-1) : x).rot90(orientation % 4, {-2, -1});
}

GroupConvolution::GroupConvolution(std::int64_t setsIn, std::int64_t setsOut, std::int64_t size, int stride)
    : m_stride(stride)
{
    const auto shape = setsIn == fromRgb ? std::vector<std::int64_t>{setsOut, 3, size, size}
                                         : std::vector<std::int64_t>{setsOut, setsIn, orientations, size, size};
    const std::int64_t inputs = (setsIn == fromRgb ? 3 : setsIn * orientations) * size * size;
    m_weight = addParameter("weight", shape, normal(std::sqrt(2.0 / static_cast<double>(inputs))));
    m_scale = addParameter("scale", {setsOut}, constant(1));
    m_shift = addParameter("shift", {setsOut}, constant(0));
    m_mean = addBuffer("mean", {setsOut * orientations}, constant(0));
    m_variance = addBuffer("variance", {setsOut * orientations}, constant(1));
}

torch::Tensor GroupConvolution::filters() const
{
    if (!m_filterIndices.defined()) {
        m_filterIndices = filterIndices(m_weight).to(m_weight.device());
    }
    return m_weight.flatten()
        .index_select(0, m_filterIndices.flatten())
        .view(m_filterIndices.sizes())
        .permute({0, 3, 1, 2});
}

torch::Tensor GroupConvolution::forward(const torch::Tensor& x)
{
    const auto y = torch::conv2d(x, filters().to(x.dtype()), {}, m_stride);
    const bool training = is_training();
    return torch::batch_norm(y, perChannel(m_scale), perChannel(m_shift), training ? m_mean : sharedInSets(m_mean),
                             training ? m_variance : sharedInSets(m_variance), training, normMomentum, normEpsilon,
                             /*cudnn_enabled=*/true);
}

FoldedConvolution GroupConvolution::folded() const
{
    const auto gain = perChannel(m_scale) / (sharedInSets(m_variance) + normEpsilon).sqrt();
    return {.filters = toArray(filters() * gain.view({-1, 1, 1, 1})),
            .bias = toArray(perChannel(m_shift) - gain * sharedInSets(m_mean)).values,
            .stride = m_stride,
            .outputMean = toArray(perChannel(m_shift)).values,
            .outputDeviation = toArray(perChannel(m_scale).abs()).values};
}

ResidualBlock::ResidualBlock(std::int64_t setsIn, std::int64_t setsOut)
    : m_first(add<GroupConvolution>("first", setsIn, setsOut, 3, 1)),
      m_second(add<GroupConvolution>("second", setsOut, setsOut, 3, 1)),
      m_shortcut(add<GroupConvolution>("shortcut", setsIn, setsOut, 1, 1))
{
}

torch::Tensor ResidualBlock::forward(const torch::Tensor& input)
{
    const auto x = torch::avg_pool2d(input, 2);
    const auto centre = x.slice(2, 2, -2).slice(3, 2, -2).contiguous(torch::MemoryFormat::ChannelsLast);
    return m_second->forward(m_first->forward(x).relu_()).add_(m_shortcut->forward(centre)).relu_();
}

FoldedBlock ResidualBlock::folded() const
{
    return {.first = m_first->folded(), .second = m_second->folded(), .shortcut = m_shortcut->folded()};
}

InvariantNet::InvariantNet(const InvariantLayout& layout, Normalisation normalisation)
    : Network(std::move(normalisation))
{
    const auto [stem, middle, last] = layout.sets;
    m_stem1 = add<GroupConvolution>("stem1", GroupConvolution::fromRgb, stem, 6, 2);
    m_stem2 = add<GroupConvolution>("stem2", stem, stem, 3, 1);
    m_block1 = add<ResidualBlock>("block1", stem, middle);
    m_block2 = add<ResidualBlock>("block2", middle, last);
    m_headWeight = addParameter("head_weight", {layout.classes, last, 1, 1}, normal(0.1));
    m_headBias = addParameter("head_bias", {layout.classes}, constant(0));
}

torch::Tensor InvariantNet::features(const torch::Tensor& images)
{
    auto x = m_stem1->forward(normalised(images).contiguous(torch::MemoryFormat::ChannelsLast)).relu_();
    x = m_block2->forward(m_block1->forward(m_stem2->forward(x).relu_())); // [batch, sets * 8, 5, 5]
    return x.to(torch::kFloat).mean({2, 3}).unflatten(1, {-1, orientations}).mean(2);
}

torch::Tensor InvariantNet::logitsOf(const torch::Tensor& features)
{
    return torch::linear(features, m_headWeight.flatten(1), m_headBias);
}

FoldedInvariantNet InvariantNet::folded() const
{
    FoldedInvariantNet network{
        .stem = {m_stem1->folded(), m_stem2->folded()},
        .blocks = {m_block1->folded(), m_block2->folded()},
        .head = {.filters = toArray(m_headWeight.repeat_interleave(orientations, 1) / orientations),
                 .bias = toArray(m_headBias).values}};
    foldNormalisation(network.stem.front());
    return network;
}

} // namespace histolens::nn
