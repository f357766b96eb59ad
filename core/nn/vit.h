#pragma once

#include "core/nn/layers.h"

namespace histolens::nn {

/// Attention and an MLP, each after a layer norm and added to the tokens.
class TransformerBlock : public Layer {
public:
    explicit TransformerBlock(const VitLayout& layout);

    /// Tokens [batch, count, width] stay float32, and the branches compute in `precision`.
    /// Only the tokens from `first` on are returned, which spares the work for the others.
    torch::Tensor forward(const torch::Tensor& tokens, torch::ScalarType precision, std::int64_t first = 0) const;
    FoldedVit::Block folded() const;

private:
    class Scale;

    std::int64_t m_heads;
    bool m_isGated;
    std::shared_ptr<LayerNorm> m_norm1, m_norm2;
    std::shared_ptr<Dense> m_qkv, m_projection, m_expansion, m_contraction;
    std::shared_ptr<Scale> m_scale1, m_scale2;
};

/// Dosovitskiy et al. 2021, under timm's names.
class Vit : public Network {
public:
    Vit(const VitLayout& layout, Normalisation normalisation, Pool pool, std::int64_t classes);

    torch::Tensor features(const torch::Tensor& images) override;
    FoldedVit folded(int windowPx) const;

    /// Normalised images as [batch, patches, 3 * side * side].
    torch::Tensor patchesOf(const torch::Tensor& images) const;
    /// The positions of a square of patches, [grid * grid, width].
    torch::Tensor positions(std::int64_t grid) const;
    /// The final tokens, class and registers first, for any choice of patches with their positions.
    torch::Tensor encode(const torch::Tensor& patches, const torch::Tensor& positions) const;

private:
    torch::Tensor prefix() const;

    VitLayout m_layout;
    Pool m_pool;
    std::shared_ptr<Dense> m_patches;
    std::shared_ptr<LayerNorm> m_norm;
    torch::Tensor m_classToken, m_registers, m_positions;
    std::vector<std::shared_ptr<TransformerBlock>> m_blocks;
};

/// He et al.'s fixed positions: [1, prefix + grid * grid, width], zero for the prefix.
torch::Tensor sineCosinePositions(std::int64_t grid, std::int64_t width, std::int64_t prefix);

} // namespace histolens::nn
