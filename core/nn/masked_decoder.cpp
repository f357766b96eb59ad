#include "core/nn/masked_decoder.h"

#include <format>

namespace histolens::nn {

MaskedDecoder::MaskedDecoder(const VitLayout& encoder, const VitLayout& own, std::int64_t grid)
    : m_grid(grid), m_registers(encoder.registers), m_embedding(add<Dense>("decoder_embed", encoder.width, own.width)),
      m_prediction(add<Dense>("decoder_pred", own.width, 3 * encoder.patchPx * encoder.patchPx)),
      m_norm(add<LayerNorm>("decoder_norm", own.width, own.settings.epsilon)),
      m_maskToken(addParameter("mask_token", {1, 1, own.width}, normal(0.02))),
      m_positions(
          addBuffer("decoder_pos_embed", {1, 1 + grid * grid, own.width},
                    [grid](at::IntArrayRef shape, at::Generator&) { return sineCosinePositions(grid, shape[2], 1); }))
{
    for (int index = 0; index < own.depth; ++index) {
        m_blocks.push_back(add<TransformerBlock>(std::format("decoder_blocks.{}", index), own));
    }
}

MaskedDecoder::Guess MaskedDecoder::guess(const Vit& encoder, const torch::Tensor& images, const torch::Tensor& order,
                                          std::int64_t visible, torch::ScalarType precision) const
{
    const auto all = encoder.patchesOf(encoder.normalised(images));
    const auto rows = order + all.size(1) * torch::arange(all.size(0), order.options()).unsqueeze(1);
    const auto patches = torch::embedding(all.flatten(0, 1), rows); // [batch, patches, pixels]
    const auto seen = encoder.encode(patches.slice(1, 0, visible).to(precision),
                                     torch::embedding(encoder.positions(m_grid), order.slice(1, 0, visible)));

    // Attention does not care for the order of its tokens, so they stay shuffled, and the masked ones stay last.
    const auto embedded = m_embedding->forward(seen.to(precision)).to(torch::kFloat);
    auto x = torch::cat({embedded.slice(1, 0, 1), embedded.slice(1, 1 + m_registers),
                         m_maskToken.expand({order.size(0), order.size(1) - visible, -1})},
                        1) +
             torch::embedding(m_positions[0], torch::constant_pad_nd(order + 1, {1, 0})); // [batch, 1 + patches, width]
    for (const auto& block : m_blocks) {
        x = block->forward(x, precision, block == m_blocks.back() ? 1 + visible : 0);
    }
    return {.predicted = m_prediction->forward(m_norm->forward(x).to(precision)).to(torch::kFloat),
            .actual = patches.slice(1, visible).unflatten(2, {3, -1}).transpose(2, 3).flatten(2)};
}

} // namespace histolens::nn
