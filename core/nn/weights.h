#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace histolens::nn {

/// A float32 tensor in row-major order, for code that does not include Torch.
struct Array {
    std::vector<std::int64_t> shape;
    std::vector<float> values;

    bool operator==(const Array&) const = default;
};

using Weights = std::map<std::string, Array>;

/// Pixels in 0..1 reach the network as (pixel - mean) / deviation, per RGB channel.
struct Normalisation {
    std::vector<float> mean{0.5F, 0.5F, 0.5F};
    std::vector<float> deviation{0.5F, 0.5F, 0.5F};
};

} // namespace histolens::nn
