#pragma once

#include "core/nn/layout.h"
#include <optional>

namespace histolens::nn {

// Networks as inference needs them: plain layers, with norms, scales and orientations multiplied out.
// Each takes RGB in 0..255.

struct FoldedConvolution {
    Array filters; ///< [out, in, height, width]
    std::vector<float> bias;
    int stride = 1;
    int padding = 0;
    /// What training saw of each output channel before any ReLU. Only the invariant network has them.
    std::vector<float> outputMean;
    std::vector<float> outputDeviation;
};

/// Halves its input by averaging, then computes relu(second(relu(first(x))) + shortcut(centre of x)).
struct FoldedBlock {
    FoldedConvolution first;
    FoldedConvolution second;
    FoldedConvolution shortcut;
};

struct FoldedInvariantNet {
    std::vector<FoldedConvolution> stem; ///< each followed by ReLU
    std::vector<FoldedBlock> blocks;
    FoldedConvolution head; ///< 1 x 1; a window's logits are the mean of its outputs over the window
};

struct FoldedResNet {
    /// relu(path(x) + shortcut(x)), with ReLU between the layers of the path.
    struct Block {
        std::vector<FoldedConvolution> path;
        std::optional<FoldedConvolution> shortcut;
    };
    static constexpr int borderPx = 3;

    FoldedConvolution stem; ///< expects a border in the mean colour, and is followed by ReLU and max pooling
    std::vector<Block> blocks;
};

struct FoldedVit {
    /// The layers are 1 x 1. Both branches start with a layer norm that has no weights.
    struct Block {
        FoldedConvolution qkv; ///< the queries come out scaled
        FoldedConvolution projection;
        FoldedConvolution expansion;
        std::optional<FoldedConvolution> gate; ///< its SiLU multiplies the expansion, which otherwise takes GELU
        FoldedConvolution contraction;
    };

    FoldedConvolution patches; ///< 1 x 1, over a patch's values by row, column and colour
    Array tokens;              ///< the class token, the registers and the patches' positions: [tokens, width]
    std::vector<Block> blocks;
    std::vector<float> normScale;
    std::vector<float> normShift;
};

// These throw std::invalid_argument, naming the tensor, if the weights do not fit the layout. Heads are left out,
// except for the invariant network's.
FoldedInvariantNet fold(const InvariantLayout& layout, const Weights& weights, const Normalisation& normalisation);
FoldedResNet fold(const ResNetLayout& layout, const Weights& weights, const Normalisation& normalisation);
FoldedVit fold(const VitLayout& layout, const Weights& weights, const Normalisation& normalisation, int windowPx);
void checkWeights(const Layout& layout, const Weights& weights);

} // namespace histolens::nn
