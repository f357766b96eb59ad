#include "core/engine/onednn_layers.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace histolens {
namespace {

using Tag = dnnl::memory::format_tag;

/// A signed byte must span both sides of what an unsigned one spans.
constexpr float signedUnit = 2;

dnnl::memory toMemory(const std::vector<float>& values, const dnnl::memory::dims& shape, Tag layout)
{
    dnnl::memory memory({shape, DataType::f32, layout}, cpuEngine());
    std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
    return memory;
}

dnnl::primitive_attr withOwnScratch()
{
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user); // so that threads can share a primitive
    return attributes;
}

template <typename Primitive>
Step unaryStep(const typename Primitive::primitive_desc& description, const Features& input, const Features& output)
{
    return {.output = output, .run = [=, primitive = Primitive(description)](RunMemory& memory) {
                memory.execute(primitive, description, {{DNNL_ARG_SRC, memory[input]}, {DNNL_ARG_DST, memory[output]}});
            }};
}

/// Rounds one filter to whole numbers and returns their unit.
float quantise(std::span<float> filter)
{
    // Without wide sums, two products of 255 and a weight must fit in 16 bits.
    const float largest = hasWideInt8Sums() ? 127 : 64;
    const float peak = std::abs(std::ranges::max(filter, {}, [](float weight) { return std::abs(weight); }));
    const float unit = std::max(peak, 1e-20F) / largest;
    for (float& weight : filter) {
        weight = std::round(weight / unit);
    }
    return unit;
}

} // namespace

const dnnl::engine& cpuEngine()
{
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    return engine;
}

DataType activationType(Precision precision)
{
    if (precision == Precision::Int8) {
        return DataType::u8;
    }
    return precision == Precision::Bf16 ? DataType::bf16 : DataType::f32;
}

dnnl::memory::desc Features::describe() const
{
    return {{1, channels, size.height, size.width}, type, Tag::nhwc};
}

dnnl::memory RunMemory::operator[](const Features& features)
{
    return view(features.buffer, features.describe());
}

dnnl::memory RunMemory::view(int buffer, const dnnl::memory::desc& description)
{
    dnnl::memory& owner = m_buffers[buffer];
    if (!owner || owner.get_desc().get_size() < description.get_size()) {
        owner = dnnl::memory(description, cpuEngine());
    }
    return {description, cpuEngine(), owner.get_data_handle()};
}

void RunMemory::execute(const dnnl::primitive& primitive, const dnnl::primitive_desc_base& description,
                        std::unordered_map<int, dnnl::memory> arguments)
{
    constexpr int scratch = -1;
    arguments[DNNL_ARG_SCRATCHPAD] = view(scratch, description.scratchpad_desc());
    primitive.execute(m_stream, arguments);
    m_stream.wait();
}

Step convertStep(const Features& input, int outputBuffer, DataType type)
{
    const Features output{.buffer = outputBuffer, .size = input.size, .channels = input.channels, .type = type};
    return unaryStep<dnnl::reorder>({cpuEngine(), input.describe(), cpuEngine(), output.describe(), withOwnScratch()},
                                    input, output);
}

Step halveStep(const Features& input, int outputBuffer)
{
    const Features output{
        .buffer = outputBuffer, .size = input.size / 2, .channels = input.channels, .type = input.type};
    const dnnl::pooling_forward::primitive_desc description(
        cpuEngine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::pooling_avg_exclude_padding, input.describe(),
        output.describe(), {2, 2}, {2, 2}, {0, 0}, {0, 0}, {0, 0}, withOwnScratch());
    return unaryStep<dnnl::pooling_forward>(description, input, output);
}

Step cropStep(const Features& input, int outputBuffer, int margin)
{
    Features output = input;
    output.buffer = outputBuffer;
    output.size -= cv::Size(2 * margin, 2 * margin);
    return {.output = output, .run = [=](RunMemory& memory) {
                const std::size_t pixelBytes = input.channels * dnnl::memory::data_type_size(input.type);
                const std::size_t rowBytes = output.size.width * pixelBytes;
                const auto* from = static_cast<const char*>(memory[input].get_data_handle());
                auto* to = static_cast<char*>(memory[output].get_data_handle());
                for (std::size_t y = 0; std::cmp_less(y, output.size.height); ++y) {
                    std::memcpy(to + y * rowBytes, from + ((y + margin) * input.size.width + margin) * pixelBytes,
                                rowBytes);
                }
            }};
}

Convolution::Convolution(const nn::FoldedConvolution& folded, Precision precision, Output output,
                         const std::vector<float>& inputUnits, const std::vector<float>& outputUnits)
    : m_precision(precision), m_output(output), m_stride(folded.stride)
{
    const auto& shape = folded.filters.shape;
    const std::size_t taps = shape[2] * shape[3];
    const std::size_t filterSize = shape[1] * taps;
    std::vector<float> filters = folded.filters.values;
    std::vector<float> bias = folded.bias;
    std::vector<float> filterUnits(bias.size());
    for (std::size_t out = 0; precision == Precision::Int8 && out < bias.size(); ++out) {
        const float outputUnit = outputUnits[out] * (output == Output::Signed ? signedUnit : 1);
        const auto filter = std::span(filters).subspan(out * filterSize, filterSize);
        for (std::size_t i = 0; i < filterSize; ++i) {
            filter[i] *= inputUnits[i / taps] / outputUnit;
        }
        filterUnits[out] = quantise(filter);
        bias[out] /= outputUnit;
    }
    m_filters = toMemory(filters, shape, Tag::oihw);
    m_bias = toMemory(bias, {shape[0]}, Tag::a);
    m_filterUnits = toMemory(filterUnits, {shape[0]}, Tag::a);
}

DataType Convolution::outputType() const
{
    if (m_output == Output::Logits) {
        return DataType::f32;
    }
    return m_output == Output::Signed && m_precision == Precision::Int8 ? DataType::s8 : activationType(m_precision);
}

dnnl::primitive_attr Convolution::attributes() const
{
    const bool isInt8 = m_precision == Precision::Int8;
    dnnl::post_ops fused;
    if (m_output == Output::AddedRectified) {
        fused.append_sum(isInt8 ? signedUnit : 1, 0, isInt8 ? DataType::s8 : DataType::undef);
    }
    if (m_output == Output::Rectified || m_output == Output::AddedRectified) {
        fused.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    }
    dnnl::primitive_attr attributes = withOwnScratch();
    attributes.set_post_ops(fused);
    if (isInt8) {
        attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
    }
    return attributes;
}

const dnnl::memory& Convolution::filtersLaidOutAs(const dnnl::memory::desc& layout)
{
    if (const auto known = std::ranges::find(m_reordered, layout, &dnnl::memory::get_desc);
        known != m_reordered.end()) {
        return *known;
    }
    dnnl::memory& reordered = m_reordered.emplace_back(layout, cpuEngine());
    dnnl::stream stream(cpuEngine());
    dnnl::reorder(m_filters, reordered).execute(stream, m_filters, reordered);
    stream.wait();
    return reordered;
}

Step Convolution::prepare(const Features& input, int outputBuffer)
{
    const dnnl::memory::dims shape = m_filters.get_desc().get_dims();
    const cv::Size kernel(static_cast<int>(shape[3]), static_cast<int>(shape[2]));
    const Features output{.buffer = outputBuffer,
                          .size = (input.size - kernel) / m_stride + cv::Size(1, 1),
                          .channels = shape[0],
                          .type = outputType()};
    const DataType filterType = m_precision == Precision::Int8 ? DataType::s8 : input.type;
    const dnnl::convolution_forward::primitive_desc description(
        cpuEngine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, input.describe(),
        {shape, filterType, Tag::any}, m_bias.get_desc(), output.describe(), {m_stride, m_stride}, {0, 0}, {0, 0},
        attributes());
    return {.output = output,
            .run = [description, input, output, primitive = dnnl::convolution_forward(description),
                    filters = filtersLaidOutAs(description.weights_desc()), bias = m_bias,
                    units = m_filterUnits](RunMemory& memory) {
                memory.execute(primitive, description,
                               {{DNNL_ARG_SRC, memory[input]},
                                {DNNL_ARG_WEIGHTS, filters},
                                {DNNL_ARG_BIAS, bias},
                                {DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, units},
                                {DNNL_ARG_DST, memory[output]}});
            }};
}

} // namespace histolens
