#include "core/nn/vit.h"

#include "core/nn/module_weights.h"
#include <cmath>
#include <format>

namespace histolens::nn {

namespace {

/// A linear layer with the weights of the norm before it, and a factor for each output, multiplied in.
FoldedConvolution foldDense(const Dense& dense, const LayerNorm* norm, const torch::Tensor& gain)
{
    auto weight = dense.weight;
    auto bias = dense.bias.defined() ? dense.bias : torch::zeros(weight.size(0));
    if (norm != nullptr) {
        bias = bias + weight.mv(norm->bias);
        weight = weight * norm->weight;
    }
    if (gain.defined()) {
        bias = bias * gain;
        weight = weight * gain.unsqueeze(1);
    }
    return {.filters = toArray(weight.unsqueeze(2).unsqueeze(3)), .bias = toArray(bias).values};
}

/// Moves the first half of the outputs into a layer of their own.
FoldedConvolution takeFirstHalf(FoldedConvolution& layer)
{
    const auto take = [](std::vector<float>& values) {
        std::vector<float> half(values.begin(), values.begin() + std::ssize(values) / 2);
        values.erase(values.begin(), values.begin() + std::ssize(half));
        return half;
    };
    layer.filters.shape[0] /= 2;
    return {.filters = {.shape = layer.filters.shape, .values = take(layer.filters.values)}, .bias = take(layer.bias)};
}

} // namespace

class TransformerBlock::Scale : public Layer {
public:
    explicit Scale(std::int64_t width) : gamma(addParameter("gamma", {width}, constant(1))) {}

    torch::Tensor gamma;
};

TransformerBlock::TransformerBlock(const VitLayout& layout)
    : m_heads(layout.settings.heads), m_isGated(layout.isGated),
      m_norm1(add<LayerNorm>("norm1", layout.width, layout.settings.epsilon)),
      m_norm2(add<LayerNorm>("norm2", layout.width, layout.settings.epsilon)),
      m_qkv(add<Dense>("attn.qkv", layout.width, 3 * layout.width, layout.hasQkvBias)),
      m_projection(add<Dense>("attn.proj", layout.width, layout.width)),
      m_expansion(add<Dense>("mlp.fc1", layout.width, layout.hidden * (m_isGated ? 2 : 1))),
      m_contraction(add<Dense>("mlp.fc2", layout.hidden, layout.width))
{
    if (layout.hasLayerScale) {
        m_scale1 = add<Scale>("ls1", layout.width);
        m_scale2 = add<Scale>("ls2", layout.width);
    }
}

torch::Tensor TransformerBlock::forward(const torch::Tensor& tokens, torch::ScalarType precision,
                                        std::int64_t first) const
{
    const auto scaled = [](const torch::Tensor& branch, const auto& scale) {
        return scale ? branch * scale->gamma : branch;
    };
    const auto from = [first](const torch::Tensor& x, int axis) { return first > 0 ? x.slice(axis, first) : x; };
    // LibTorch without MKL attends 16 times more slowly in bf16.
    const auto attending = tokens.is_cpu() ? torch::kFloat : precision;
    const auto qkv =
        m_qkv->forward(m_norm1->forward(tokens).to(precision)).to(attending).unflatten(2, {3, m_heads, -1}).unbind(2);
    const auto mixed = torch::scaled_dot_product_attention(from(qkv[0], 1).transpose(1, 2), qkv[1].transpose(1, 2),
                                                           qkv[2].transpose(1, 2)); // [batch, heads, count, size]
    const auto x =
        from(tokens, 1) + scaled(m_projection->forward(mixed.transpose(1, 2).flatten(2).to(precision)), m_scale1);

    auto hidden = m_expansion->forward(m_norm2->forward(x).to(precision));
    if (m_isGated) {
        const auto halves = hidden.chunk(2, -1);
        hidden = torch::silu(halves[0]) * halves[1];
    } else {
        hidden = torch::gelu(hidden);
    }
    return x + scaled(m_contraction->forward(hidden), m_scale2);
}

FoldedVit::Block TransformerBlock::folded() const
{
    const std::int64_t width = m_projection->weight.size(0);
    const auto queryGain = torch::ones(3 * width);
    queryGain.slice(0, 0, width).fill_(std::sqrt(static_cast<double>(m_heads) / static_cast<double>(width)));
    const auto gainOf = [](const auto& scale) { return scale ? scale->gamma : torch::Tensor(); };
    FoldedVit::Block block{.qkv = foldDense(*m_qkv, m_norm1.get(), queryGain),
                           .projection = foldDense(*m_projection, nullptr, gainOf(m_scale1)),
                           .expansion = foldDense(*m_expansion, m_norm2.get(), {}),
                           .contraction = foldDense(*m_contraction, nullptr, gainOf(m_scale2))};
    if (m_isGated) {
        block.gate = takeFirstHalf(block.expansion);
    }
    return block;
}

Vit::Vit(const VitLayout& layout, Normalisation normalisation, Pool pool, std::int64_t classes)
    : Network(std::move(normalisation)), m_layout(layout), m_pool(pool),
      m_patches(add<Dense>("patch_embed.proj", at::IntArrayRef{3, layout.patchPx, layout.patchPx}, layout.width, true)),
      m_norm(add<LayerNorm>(layout.normalisesAfterPooling ? "fc_norm" : "norm", layout.width, layout.settings.epsilon)),
      m_classToken(addParameter("cls_token", {1, 1, layout.width}, normal(0.02))),
      m_positions(addBuffer("pos_embed", {1, layout.positionedPrefix + layout.grid * layout.grid, layout.width},
                            [layout](at::IntArrayRef, at::Generator&) {
                                return sineCosinePositions(layout.grid, layout.width, layout.positionedPrefix);
                            }))
{
    if (layout.registers > 0) {
        m_registers = addParameter("reg_token", {1, layout.registers, layout.width}, normal(0.02));
    }
    for (int index = 0; index < layout.depth; ++index) {
        m_blocks.push_back(add<TransformerBlock>(std::format("blocks.{}", index), layout));
    }
    addHead(layout, pool, classes);
}

torch::Tensor Vit::prefix() const
{
    const auto tokens = (m_registers.defined() ? torch::cat({m_classToken, m_registers}, 1) : m_classToken)[0];
    const std::int64_t positioned = m_layout.positionedPrefix;
    return tokens +
           torch::constant_pad_nd(m_positions[0].slice(0, 0, positioned), {0, 0, 0, tokens.size(0) - positioned});
}

torch::Tensor Vit::positions(std::int64_t grid) const
{
    auto stored = m_positions[0].slice(0, m_layout.positionedPrefix);
    if (grid == m_layout.grid) {
        return stored;
    }
    const auto planes = stored.t().reshape({1, -1, m_layout.grid, m_layout.grid});
    std::optional<double> scale;
    if (m_layout.settings.resizing == PositionResizing::Dinov2) {
        scale = (static_cast<double>(grid) + 0.1) / static_cast<double>(m_layout.grid);
    }
    const auto resized = m_layout.settings.resizing == PositionResizing::Antialiased
                             ? torch::_upsample_bicubic2d_aa(planes, {grid, grid}, false)
                             : torch::upsample_bicubic2d(planes, {grid, grid}, false, scale, scale);
    return resized[0].flatten(1).t();
}

torch::Tensor Vit::patchesOf(const torch::Tensor& images) const
{
    const std::int64_t side = m_layout.patchPx;
    return images.unfold(2, side, side).unfold(3, side, side).permute({0, 2, 3, 1, 4, 5}).flatten(3).flatten(1, 2);
}

torch::Tensor Vit::encode(const torch::Tensor& patches, const torch::Tensor& positions) const
{
    auto x = torch::cat({prefix().expand({patches.size(0), -1, -1}), m_patches->forward(patches) + positions}, 1);
    for (const auto& block : m_blocks) {
        x = block->forward(x, patches.scalar_type());
    }
    return m_layout.normalisesAfterPooling ? x : m_norm->forward(x);
}

torch::Tensor Vit::features(const torch::Tensor& images)
{
    const auto tokens = encode(patchesOf(normalised(images)), positions(images.size(2) / m_layout.patchPx));
    const auto finished = [&](const torch::Tensor& x) {
        return m_layout.normalisesAfterPooling ? m_norm->forward(x) : x;
    };
    auto token = finished(tokens.select(1, 0));
    auto mean = finished(tokens.slice(1, 1 + m_layout.registers).mean(1));
    if (m_pool == Pool::Both) {
        return torch::cat({token, mean}, 1);
    }
    return m_pool == Pool::Mean ? mean : token;
}

FoldedVit Vit::folded(int windowPx) const
{
    FoldedVit network{.patches = {.filters = toArray(m_patches->weight), .bias = toArray(m_patches->bias).values},
                      .tokens = toArray(torch::cat({prefix(), positions(windowPx / m_layout.patchPx)})),
                      .normScale = toArray(m_norm->weight).values,
                      .normShift = toArray(m_norm->bias).values};
    foldNormalisation(network.patches);
    network.patches.filters =
        toArray(viewOf(network.patches.filters).permute({0, 2, 3, 1}).reshape({m_layout.width, -1, 1, 1}));
    for (const auto& block : m_blocks) {
        network.blocks.push_back(block->folded());
    }
    return network;
}

torch::Tensor sineCosinePositions(std::int64_t grid, std::int64_t width, std::int64_t prefix)
{
    const std::int64_t quarter = width / 4;
    const auto rates = torch::pow(10'000, -torch::arange(quarter, torch::kDouble) / quarter);
    const auto angles = torch::arange(grid, torch::kDouble).outer(rates);
    const auto waves = torch::cat({angles.sin(), angles.cos()}, 1);
    const auto table = torch::cat({waves.repeat({grid, 1}), waves.repeat_interleave(grid, 0)}, 1); // column, then row
    return torch::constant_pad_nd(table, {0, width - 4 * quarter, prefix, 0}).unsqueeze(0).to(torch::kFloat);
}

} // namespace histolens::nn
