#pragma once

#include <torch/types.h>

namespace histolens::nn {

/// How far each kind of variation may go; zero turns it off.
struct Augmentation {
    double turnedShare = 0.75; ///< of each batch, turned by any angle, zoomed and shifted
    double zoom = 0.15;
    double shiftPx = 4;
    double stain = 0.25; ///< amount of haematoxylin, eosin and the residual, each on its own
    double stainOffset = 0.04;
    double brightness = 0.15;
    double contrast = 0.25;
    double saturation = 0.3;
    double hueTurns = 0.04;
    double focus = 0.8; ///< blend towards a blurred copy, or as far away from it
};

/// Varies a batch of RGB images in 0..1 [batch, 3, H, W] as laboratories and scanners do.
/// There are no flips or quarter turns, which the invariant network cannot see.
torch::Tensor augment(const torch::Tensor& images, const Augmentation& amounts, at::Generator& random);

} // namespace histolens::nn
