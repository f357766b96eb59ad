#pragma once

#include "core/nn/invariant_layout.h"
#include "core/nn/weights.h"

namespace histolens::nn {

/// An ordinary unpadded convolution, with its orientations and batch norm multiplied out.
struct FoldedConvolution {
    Array filters; ///< [out, in, height, width]
    std::vector<float> bias;
    int stride = 1;
    /// What training saw of each output channel before any ReLU; the engine sets its int8 ranges from these.
    std::vector<float> outputMean;
    std::vector<float> outputDeviation;
};

/// Halves its input by averaging, then computes relu(second(relu(first(x))) + shortcut(centre of x)).
struct FoldedBlock {
    FoldedConvolution first;
    FoldedConvolution second;
    FoldedConvolution shortcut;
};

/// The invariant network as inference needs it. It takes RGB in 0..255.
struct FoldedNetwork {
    std::vector<FoldedConvolution> stem; ///< each followed by ReLU
    std::vector<FoldedBlock> blocks;
    FoldedConvolution head; ///< 1 x 1; a window's logits are the mean of its outputs over the window
};

/// Throws std::invalid_argument, naming the tensor, if the weights do not fit the layout.
FoldedNetwork fold(const InvariantLayout& layout, const Weights& weights, const Normalisation& normalisation);

} // namespace histolens::nn
