#pragma once

#include "core/nn/weights.h"

namespace histolens {

/// Gives a ResNet's tensors torchvision's names and a ViT's timm's, and drops those that inference does not use.
/// Throws std::invalid_argument, naming a tensor that cannot be joined with its fellows.
nn::Weights withStandardNames(nn::Weights weights);

} // namespace histolens
