#include "core/nn/invariant_net.h"

#include "core/nn/module_weights.h"

#include <ATen/CPUGeneratorImpl.h>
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

/// Makes a convolution that expects normalised pixels take 0..255 instead, which is exact without padding.
void foldNormalisation(FoldedConvolution& convolution, const Normalisation& normalisation)
{
    const auto& shape = convolution.filters.shape;
    auto filters = torch::from_blob(convolution.filters.values.data(), shape);
    auto bias = torch::from_blob(convolution.bias.data(), {shape[0]});
    filters.div_(torch::tensor(normalisation.deviation).view({1, 3, 1, 1}));
    bias.sub_((filters * torch::tensor(normalisation.mean).view({1, 3, 1, 1})).sum({1, 2, 3}));
    filters.div_(255);
}

} // namespace

torch::Tensor orient(const torch::Tensor& x, int orientation)
{
    return (orientation > 3 ? x.flip(-1) : x).rot90(orientation % 4, {-2, -1});
}

GroupConvolution::GroupConvolution(std::int64_t setsIn, std::int64_t setsOut, std::int64_t size, int stride,
                                   at::Generator& random)
    : m_stride(stride)
{
    const auto weight = setsIn == fromRgb ? torch::randn({setsOut, 3, size, size}, random)
                                          : torch::randn({setsOut, setsIn, orientations, size, size}, random);
    m_weight = register_parameter("weight", weight * std::sqrt(2.0 / static_cast<double>(weight[0].numel())));
    m_scale = register_parameter("scale", torch::ones(setsOut));
    m_shift = register_parameter("shift", torch::zeros(setsOut));
    m_mean = register_buffer("mean", torch::zeros(setsOut * orientations));
    m_variance = register_buffer("variance", torch::ones(setsOut * orientations));
    m_filterIndices = filterIndices(weight);
}

torch::Tensor GroupConvolution::filters() const
{
    const auto indices = m_filterIndices.to(m_weight.device());
    return m_weight.flatten().index_select(0, indices.flatten()).view(indices.sizes()).permute({0, 3, 1, 2});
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

ResidualBlock::ResidualBlock(std::int64_t setsIn, std::int64_t setsOut, at::Generator& random)
    : m_first(register_module("first", std::make_shared<GroupConvolution>(setsIn, setsOut, 3, 1, random))),
      m_second(register_module("second", std::make_shared<GroupConvolution>(setsOut, setsOut, 3, 1, random))),
      m_shortcut(register_module("shortcut", std::make_shared<GroupConvolution>(setsIn, setsOut, 1, 1, random)))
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

InvariantNet::InvariantNet(const InvariantLayout& layout, Normalisation normalisation, at::Generator random)
    : m_normalisation(std::move(normalisation))
{
    const auto [stem, middle, last] = layout.sets;
    m_stem1 =
        register_module("stem1", std::make_shared<GroupConvolution>(GroupConvolution::fromRgb, stem, 6, 2, random));
    m_stem2 = register_module("stem2", std::make_shared<GroupConvolution>(stem, stem, 3, 1, random));
    m_block1 = register_module("block1", std::make_shared<ResidualBlock>(stem, middle, random));
    m_block2 = register_module("block2", std::make_shared<ResidualBlock>(middle, last, random));
    m_headWeight = register_parameter("head_weight", torch::randn({layout.classes, last, 1, 1}, random) * 0.1);
    m_headBias = register_parameter("head_bias", torch::zeros(layout.classes));
}

torch::Tensor InvariantNet::forward(const torch::Tensor& images)
{
    const auto channels = [&](const std::vector<float>& values) {
        return torch::tensor(values).view({1, 3, 1, 1}).to(images.options());
    };
    auto x = (images - channels(m_normalisation.mean)) / channels(m_normalisation.deviation);
    x = m_stem1->forward(x.contiguous(torch::MemoryFormat::ChannelsLast)).relu_();
    x = m_block2->forward(m_block1->forward(m_stem2->forward(x).relu_()));
    x = torch::avg_pool2d(x.to(torch::kFloat), InvariantLayout::featureSide, 1); // [batch, sets * 8, rows, columns]
    return torch::conv2d(x.unflatten(1, {-1, orientations}).mean(2), m_headWeight, m_headBias);
}

FoldedNetwork InvariantNet::folded() const
{
    FoldedNetwork network{.stem = {m_stem1->folded(), m_stem2->folded()},
                          .blocks = {m_block1->folded(), m_block2->folded()},
                          .head = {.filters = toArray(m_headWeight.repeat_interleave(orientations, 1) / orientations),
                                   .bias = toArray(m_headBias).values}};
    foldNormalisation(network.stem.front(), m_normalisation);
    return network;
}

FoldedNetwork fold(const InvariantLayout& layout, const Weights& weights, const Normalisation& normalisation)
{
    const torch::NoGradGuard noGradients;
    InvariantNet network(layout, normalisation, at::make_generator<at::CPUGeneratorImpl>());
    importWeights(network, weights);
    return network.folded();
}

} // namespace histolens::nn
