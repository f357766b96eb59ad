#pragma once

#include "core/nn/vit.h"

namespace histolens::nn {

/// The half of a masked autoencoder (He et al. 2022) that only training needs.
class MaskedDecoder : public Layer {
public:
    /// Patches as [batch, count, pixels], by row, column and colour, normalised.
    struct Guess {
        torch::Tensor predicted;
        torch::Tensor actual;

        torch::Tensor loss() const { return torch::mse_loss(predicted, actual); }
    };

    MaskedDecoder(const VitLayout& encoder, const VitLayout& own, std::int64_t grid);

    /// `order` [batch, patches] lists each image's patches, of which the encoder sees the first `visible`.
    /// The guess is for the others, in that order.
    Guess guess(const Vit& encoder, const torch::Tensor& images, const torch::Tensor& order, std::int64_t visible,
                torch::ScalarType precision) const;

private:
    std::int64_t m_grid;
    std::int64_t m_registers;
    std::shared_ptr<Dense> m_embedding, m_prediction;
    std::shared_ptr<LayerNorm> m_norm;
    torch::Tensor m_maskToken, m_positions;
    std::vector<std::shared_ptr<TransformerBlock>> m_blocks;
};

} // namespace histolens::nn
