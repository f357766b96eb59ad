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

template <typename Primitive>
PlanStep unaryStep(const typename Primitive::primitive_desc& description, const Features& input, const Features& output)
{
    return {.output = output, .run = [=, primitive = Primitive(description)](RunMemory& memory) {
                memory.execute(primitive, description, {{DNNL_ARG_SRC, memory[input]}, {DNNL_ARG_DST, memory[output]}});
            }};
}

PlanStep poolStep(const Features& input, int outputBuffer, dnnl::algorithm kind, int side, int padding)
{
    Features output = input;
    output.buffer = outputBuffer;
    output.size = (input.size + cv::Size(2 * padding - side, 2 * padding - side)) / 2 + cv::Size(1, 1);
    return unaryStep<dnnl::pooling_forward>({cpuEngine(),
                                             dnnl::prop_kind::forward_inference,
                                             kind,
                                             input.describe(),
                                             output.describe(),
                                             {2, 2},
                                             {side, side},
                                             {0, 0},
                                             {padding, padding},
                                             {padding, padding},
                                             withOwnScratch()},
                                            input, output);
}

} // namespace

dnnl::memory toMemory(const std::vector<float>& values, const dnnl::memory::dims& shape, Tag layout)
{
    dnnl::memory memory({shape, DataType::f32, layout}, cpuEngine());
    std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
    return memory;
}

dnnl::primitive_attr withOwnScratch()
{
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    return attributes;
}

DataType activationType(Precision precision)
{
    if (precision == Precision::Int8) {
        return DataType::u8;
    }
    return precision == Precision::Bf16 ? DataType::bf16 : DataType::f32;
}

PlanStep convertStep(const Features& input, int outputBuffer, DataType type)
{
    Features output = input;
    output.buffer = outputBuffer;
    output.type = type;
    return unaryStep<dnnl::reorder>({cpuEngine(), input.describe(), cpuEngine(), output.describe(), withOwnScratch()},
                                    input, output);
}

PlanStep halveStep(const Features& input, int outputBuffer)
{
    return poolStep(input, outputBuffer, dnnl::algorithm::pooling_avg_exclude_padding, 2, 0);
}

PlanStep maxPoolStep(const Features& input, int outputBuffer)
{
    return poolStep(input, outputBuffer, dnnl::algorithm::pooling_max, 3, 1);
}

PlanStep cropStep(const Features& input, int outputBuffer, int margin)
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

Convolution::Convolution(const nn::FoldedConvolution& folded, Precision precision, Output output, const Encoding& input,
                         const std::vector<float>& outputUnits)
    : m_precision(precision), m_output(output), m_stride(folded.stride), m_padding(folded.padding)
{
    if (precision == Precision::Int8) {
        quantise(folded, input, outputUnits);
        return;
    }
    m_filters = toMemory(folded.filters.values, folded.filters.shape, Tag::oihw);
    m_filterUnits = m_bias = toMemory(folded.bias, {std::ssize(folded.bias)}, Tag::a);
}

void Convolution::quantise(const nn::FoldedConvolution& folded, const Encoding& input,
                           const std::vector<float>& outputUnits)
{
    const auto& shape = folded.filters.shape;
    const auto forEachWeight = [&](const std::vector<float>& perChannel) {
        const int taps = static_cast<int>(shape[2] * shape[3]);
        return cv::Mat1f(
            perChannel.empty()
                ? cv::Mat1f::zeros(1, static_cast<int>(shape[1]) * taps)
                : cv::repeat(cv::Mat1f(perChannel).reshape(1, static_cast<int>(shape[1])), 1, taps).reshape(1, 1));
    };
    const cv::Mat1f units = forEachWeight(input.units);
    const cv::Mat1f means = forEachWeight(input.means);
    const cv::Mat1f storedMeans = (means - forEachWeight(input.zeros)) / units;
    // Without wide sums, two products of 255 and a weight must fit in 16 bits.
    const double largest = hasWideInt8Sums() ? 127 : 64;

    m_filters = dnnl::memory({shape, DataType::s8, Tag::oihw}, cpuEngine());
    const cv::Mat bytes(static_cast<int>(shape[0]), units.cols, CV_8S, m_filters.get_data_handle());
    const cv::Mat real = cv::Mat(folded.filters.values).reshape(1, bytes.rows);
    std::vector<float> bias(bytes.rows);
    std::vector<float> filterUnits(bytes.rows);
    cv::Mat filter;
    for (int out = 0; out < bytes.rows; ++out) {
        cv::multiply(real.row(out), units, filter);
        const double unit = std::max(cv::norm(filter, cv::NORM_INF), 1e-20) / largest;
        filter.convertTo(bytes.row(out), CV_8S, 1 / unit);
        bytes.row(out).convertTo(filter, CV_32F, unit);
        const double outputUnit =
            outputUnits.empty() ? 1 : outputUnits[out] * (m_output == Output::Signed ? signedUnit : 1);
        // For the mean input, the rounded filter then gives just what the real one does.
        bias[out] =
            static_cast<float>((folded.bias[out] + real.row(out).dot(means) - filter.dot(storedMeans)) / outputUnit);
        filterUnits[out] = static_cast<float>(unit / outputUnit);
    }
    m_bias = toMemory(bias, {shape[0]}, Tag::a);
    m_filterUnits = toMemory(filterUnits, {shape[0]}, Tag::a);
}

DataType Convolution::outputType() const
{
    if (m_output >= Output::Real) {
        return DataType::f32;
    }
    return m_output == Output::Signed && m_precision == Precision::Int8 ? DataType::s8 : activationType(m_precision);
}

dnnl::primitive_attr Convolution::attributes() const
{
    using enum Output;
    const bool isInt8 = m_precision == Precision::Int8;
    dnnl::post_ops fused;
    if (m_output == AddedToSigned && isInt8) {
        fused.append_sum(signedUnit, 0, DataType::s8);
    } else if (m_output == AddedToSigned || m_output == AddedToRectified || m_output == AddedToReal) {
        fused.append_sum();
    }
    if (m_output == Rectified || m_output == AddedToSigned || m_output == AddedToRectified) {
        fused.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    } else if (m_output == Gelu) {
        fused.append_eltwise(dnnl::algorithm::eltwise_gelu_erf, 0, 0);
    } else if (m_output == Silu) {
        fused.append_eltwise(dnnl::algorithm::eltwise_swish, 1, 0);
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

PlanStep Convolution::prepare(const Features& input, int outputBuffer)
{
    const dnnl::memory::dims shape = m_filters.get_desc().get_dims();
    const cv::Size kernel(static_cast<int>(shape[3]), static_cast<int>(shape[2]));
    const Features output{.buffer = outputBuffer,
                          .size =
                              (input.size + cv::Size(m_padding, m_padding) * 2 - kernel) / m_stride + cv::Size(1, 1),
                          .channels = shape[0],
                          .type = outputType(),
                          .count = input.count};
    const DataType filterType = m_precision == Precision::Int8 ? DataType::s8 : input.type;
    const dnnl::convolution_forward::primitive_desc description(
        cpuEngine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, input.describe(),
        {shape, filterType, Tag::any}, m_bias.get_desc(), output.describe(), {m_stride, m_stride},
        {m_padding, m_padding}, {m_padding, m_padding}, attributes());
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
