#pragma once

#include "core/engine/precision.h"
#include "core/engine/run_memory.h"
#include "core/nn/folded_network.h"

namespace histolens {

// Layers on channels-last data, in any precision.

/// How int8 activations are stored: a channel's real value is its `zero` plus the byte times its `unit`.
struct Encoding {
    std::vector<float> units;
    std::vector<float> zeros; ///< empty if all are 0
    std::vector<float> means; ///< of the real values, by which the rounding of weights is made up for; may be empty
};

PlanStep convertStep(const Features& input, int outputBuffer, DataType type);
PlanStep halveStep(const Features& input, int outputBuffer);
/// The maximum over 3 x 3 with a stride of two.
PlanStep maxPoolStep(const Features& input, int outputBuffer);
PlanStep cropStep(const Features& input, int outputBuffer, int margin);

/// A convolution's weights in one precision.
class Convolution {
public:
    enum class Output : std::uint8_t {
        Rectified,
        Signed,           ///< to be added to by the next layer
        AddedToSigned,    ///< and then rectified; the other term is in the same buffer
        AddedToRectified, ///< likewise
        // These are float32, and need no encoding.
        Real,
        AddedToReal,
        Gelu,
        Silu,
    };

    /// The encodings matter only in int8.
    Convolution(const nn::FoldedConvolution& folded, Precision precision, Output output, const Encoding& input = {},
                const std::vector<float>& outputUnits = {});

    /// Not thread-safe; the step is.
    PlanStep prepare(const Features& input, int outputBuffer);

private:
    void quantise(const nn::FoldedConvolution& folded, const Encoding& input, const std::vector<float>& outputUnits);
    DataType outputType() const;
    dnnl::primitive_attr attributes() const;
    const dnnl::memory& filtersLaidOutAs(const dnnl::memory::desc& layout);

    Precision m_precision;
    Output m_output;
    int m_stride;
    int m_padding;
    dnnl::memory m_filters, m_bias, m_filterUnits;
    std::vector<dnnl::memory> m_reordered;
};

DataType activationType(Precision precision);
dnnl::memory toMemory(const std::vector<float>& values, const dnnl::memory::dims& shape,
                      dnnl::memory::format_tag layout);
/// So that threads can share a primitive.
dnnl::primitive_attr withOwnScratch();

} // namespace histolens
