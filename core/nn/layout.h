#pragma once

#include "core/nn/invariant_layout.h"
#include "core/nn/weights.h"
#include <variant>

namespace histolens::nn {

struct ResNetLayout {
    std::array<std::int64_t, 4> depths{2, 2, 2, 2};
    bool hasBottlenecks = false;
    std::int64_t width = 64; ///< of the stem
};

/// How a ViT's learnt positions are stretched for another size of window. Each is bicubic.
enum class PositionResizing : std::uint8_t { Antialiased, Plain, Dinov2 };

/// What a ViT's tensors do not reveal.
struct VitSettings {
    std::int64_t heads = 6;
    double epsilon = 1e-6;
    PositionResizing resizing = PositionResizing::Antialiased;
};

struct VitLayout {
    std::int64_t width = 384;
    std::int64_t depth = 12;
    std::int64_t hidden = 1536;
    std::int64_t patchPx = 16;
    std::int64_t grid = 14; ///< patches along each side of the stored positions
    std::int64_t registers = 0;
    std::int64_t positionedPrefix = 1; ///< how many of the class and register tokens have a position
    bool hasLayerScale = false;
    bool isGated = false; ///< SwiGLU in place of GELU
    bool hasQkvBias = true;
    bool normalisesAfterPooling = false;
    VitSettings settings;
};

/// A TorchScript program, of which nothing is known but its input and output.
struct ScriptLayout {};

using Layout = std::variant<InvariantLayout, ResNetLayout, VitLayout, ScriptLayout>;

/// Which of a ViT's final tokens make its features.
enum class Pool : std::uint8_t { Mean, ClassToken, Both };

/// The length of the feature vector; 0 for a program.
std::int64_t featureCount(const Layout& layout, Pool pool);
/// The name of the last linear layer, as torchvision and timm have it. A hidden layer before it adds "_hidden".
std::string headName(const Layout& layout);
bool isHeadTensor(const Layout& layout, const std::string& name);

// These throw std::invalid_argument, naming the tensor.
ResNetLayout inferResNet(const Weights& weights);
VitLayout inferVit(const Weights& weights, const VitSettings& settings);
std::vector<std::int64_t> shapeOf(const Weights& weights, const std::string& name, std::size_t dimensions);

} // namespace histolens::nn
