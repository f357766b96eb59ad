#pragma once

#include <torch/types.h>

namespace histolens::nn {

// The variations that the papers use. Each takes and gives RGB in 0..1 [batch, 3, side, side].

/// How far each factor may lie from one, and the hue from where it is, in turns.
struct Jitter {
    double brightness = 0;
    double contrast = 0;
    double saturation = 0;
    double hue = 0;
};

constexpr Jitter zhengJitter{.brightness = 64.0 / 255, .contrast = 0.75, .saturation = 0.25, .hue = 0.04};

/// One of torchvision's four adjustments, in the order of Jitter, with an amount for each image.
torch::Tensor adjustColour(const torch::Tensor& images, int adjustment, const torch::Tensor& amounts);
/// torchvision's ColorJitter: all four in a random order.
torch::Tensor jitterColours(const torch::Tensor& images, const Jitter& reach, at::Generator& random);
/// One of the eight turns and mirror images for each.
torch::Tensor orientAtRandom(const torch::Tensor& images, at::Generator& random);
/// A part of each with at least this share of its area, enlarged again, and mirrored half of the time.
torch::Tensor cropAtRandom(const torch::Tensor& images, double leastArea, bool isBicubic, at::Generator& random);
/// SimCLR's crop, colour distortion and blur.
torch::Tensor contrastiveView(const torch::Tensor& images, at::Generator& random);

} // namespace histolens::nn
