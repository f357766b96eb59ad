#pragma once

#include "core/nn/weights.h"
#include <memory>
#include <span>
#include <string_view>

namespace histolens::nn {

/// A classifier in TorchScript. Loading and running it runs its author's program.
/// Its functions throw std::invalid_argument with the program's own complaint.
class ScriptNetwork {
public:
    ScriptNetwork(std::string_view file, Normalisation normalisation, int windowPx);
    ~ScriptNetwork();

    /// Windows of 8-bit RGB to logits [count, classes], also where the program ends in a softmax or a sigmoid.
    /// Any thread may call it.
    Array logits(std::span<const std::uint8_t> pixels) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace histolens::nn
