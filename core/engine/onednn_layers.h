#pragma once

#include "core/engine/precision.h"
#include "core/nn/folded_network.h"

#include <dnnl.hpp>
#include <functional>
#include <opencv2/core/types.hpp>

// Single-image layers on channels-last data, in any precision.
namespace histolens {

using DataType = dnnl::memory::data_type;

const dnnl::engine& cpuEngine();

/// An image of features in one of a thread's numbered buffers.
struct Features {
    int buffer = 0;
    cv::Size size;
    std::int64_t channels = 0;
    DataType type = DataType::f32;

    dnnl::memory::desc describe() const;
};

/// The buffers of one run through the network. They grow as needed and are used again by later runs.
class RunMemory {
public:
    dnnl::memory operator[](const Features& features);
    void execute(const dnnl::primitive& primitive, const dnnl::primitive_desc_base& description,
                 std::unordered_map<int, dnnl::memory> arguments);

private:
    dnnl::memory view(int buffer, const dnnl::memory::desc& description);

    dnnl::stream m_stream{cpuEngine()};
    std::map<int, dnnl::memory> m_buffers;
};

/// A layer made ready for one size of input.
struct Step {
    Features output;
    std::function<void(RunMemory&)> run;
};

Step convertStep(const Features& input, int outputBuffer, DataType type);
Step halveStep(const Features& input, int outputBuffer);
Step cropStep(const Features& input, int outputBuffer, int margin);

/// A convolution's weights in one precision.
class Convolution {
public:
    enum class Output : std::uint8_t {
        Rectified,
        Signed,         ///< to be added to by the next layer
        AddedRectified, ///< onto a Signed output in the same buffer
        Logits,
    };

    /// A stored value times its channel's unit is the real value. Units are one except in int8.
    Convolution(const nn::FoldedConvolution& folded, Precision precision, Output output,
                const std::vector<float>& inputUnits, const std::vector<float>& outputUnits);

    /// Not thread-safe; the step is.
    Step prepare(const Features& input, int outputBuffer);

private:
    DataType outputType() const;
    dnnl::primitive_attr attributes() const;
    const dnnl::memory& filtersLaidOutAs(const dnnl::memory::desc& layout);

    Precision m_precision;
    Output m_output;
    int m_stride;
    dnnl::memory m_filters, m_bias, m_filterUnits;
    std::vector<dnnl::memory> m_reordered;
};

DataType activationType(Precision precision);

} // namespace histolens
