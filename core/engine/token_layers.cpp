#include "core/engine/token_layers.h"

namespace histolens {

namespace {

using Tag = dnnl::memory::format_tag;
using Description = dnnl::memory::desc;

/// The factor and the offset that turn real values into stored ones.
std::pair<dnnl::memory, dnnl::memory> affineFor(const Encoding& encoding, std::int64_t channels)
{
    std::vector<float> factors(channels, 1);
    std::vector<float> offsets(channels, 0);
    for (std::size_t channel = 0; channel < encoding.units.size(); ++channel) {
        factors[channel] = 1 / encoding.units[channel];
        offsets[channel] = -encoding.zeros[channel] * factors[channel];
    }
    return {toMemory(factors, {channels}, Tag::a), toMemory(offsets, {channels}, Tag::a)};
}

Description asMatrix(const Features& tokens)
{
    return {{tokens.size.width, tokens.channels}, tokens.type, Tag::ab};
}

Features storedAs(Features features, int buffer, Precision precision)
{
    features.buffer = buffer;
    features.type = activationType(precision);
    return features;
}

} // namespace

PlanStep normStep(const Features& input, int outputBuffer, double epsilon, Precision precision,
                  const Encoding& encoding)
{
    const Features output = storedAs(input, outputBuffer, precision);
    const dnnl::layer_normalization_forward::primitive_desc description(
        cpuEngine(), dnnl::prop_kind::forward_inference, asMatrix(input), asMatrix(output), static_cast<float>(epsilon),
        dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift, withOwnScratch());
    return {.output = output,
            .run = [=, primitive = dnnl::layer_normalization_forward(description),
                    affine = affineFor(encoding, input.channels)](RunMemory& memory) {
                memory.execute(primitive, description,
                               {{DNNL_ARG_SRC, memory.view(input.buffer, description.src_desc())},
                                {DNNL_ARG_SCALE, affine.first},
                                {DNNL_ARG_SHIFT, affine.second},
                                {DNNL_ARG_DST, memory.view(output.buffer, description.dst_desc())}});
            }};
}

PlanStep encodeStep(const Features& input, int outputBuffer, Precision precision, const Encoding& encoding)
{
    if (precision == Precision::Float32) {
        return {.output = input, .run = [](RunMemory&) {}};
    }
    if (precision == Precision::Bf16) {
        return convertStep(input, outputBuffer, DataType::bf16);
    }
    const Features output = storedAs(input, outputBuffer, precision);
    const Description perChannel({1, input.channels, 1, 1}, DataType::f32, Tag::nhwc);
    dnnl::post_ops shifting;
    shifting.append_binary(dnnl::algorithm::binary_add, perChannel);
    dnnl::primitive_attr attributes = withOwnScratch();
    attributes.set_post_ops(shifting);
    const dnnl::binary::primitive_desc description(cpuEngine(), dnnl::algorithm::binary_mul, input.describe(),
                                                   perChannel, output.describe(), attributes);
    return {.output = output,
            .run = [=, primitive = dnnl::binary(description),
                    affine = affineFor(encoding, input.channels)](RunMemory& memory) {
                const auto shaped = [&](const dnnl::memory& values) {
                    return dnnl::memory(perChannel, cpuEngine(), values.get_data_handle());
                };
                memory.execute(primitive, description,
                               {{DNNL_ARG_SRC_0, memory[input]},
                                {DNNL_ARG_SRC_1, shaped(affine.first)},
                                {DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1, shaped(affine.second)},
                                {DNNL_ARG_DST, memory[output]}});
            }};
}

PlanStep multiplyStep(const Features& input, const Features& factors)
{
    return {.output = input, .run = [=](RunMemory& memory) {
                cv::multiply(memory.rowsOf(input), memory.rowsOf(factors), memory.rowsOf(input));
            }};
}

PlanStep attentionStep(const Features& qkv, int outputBuffer, int heads)
{
    const std::int64_t tokens = qkv.size.width;
    const std::int64_t width = qkv.channels / 3;
    const std::int64_t size = width / heads;
    const Description queries({heads, tokens, size}, DataType::f32, dnnl::memory::dims{size, qkv.channels, 1});
    const Description keys({heads, size, tokens}, DataType::f32, dnnl::memory::dims{size, 1, qkv.channels});
    const Description weights({heads, tokens, tokens}, DataType::f32, Tag::abc);
    const dnnl::matmul::primitive_desc product(cpuEngine(), queries, keys, weights, withOwnScratch());
    const dnnl::softmax_forward::primitive_desc softmax(cpuEngine(), dnnl::prop_kind::forward_inference,
                                                        dnnl::algorithm::softmax_accurate, weights, weights, 2,
                                                        withOwnScratch());
    return {
        .output = {.buffer = outputBuffer, .size = {qkv.size.width, heads}, .channels = tokens},
        .run = [=, multiply = dnnl::matmul(product), normalise = dnnl::softmax_forward(softmax)](RunMemory& memory) {
            const dnnl::memory output = memory.view(outputBuffer, weights);
            memory.execute(multiply, product,
                           {{DNNL_ARG_SRC, memory.view(qkv.buffer, queries)},
                            {DNNL_ARG_WEIGHTS, memory.view(qkv.buffer, keys, width * sizeof(float))},
                            {DNNL_ARG_DST, output}});
            memory.execute(normalise, softmax, {{DNNL_ARG_SRC, output}, {DNNL_ARG_DST, output}});
        }};
}

PlanStep mixStep(const Features& qkv, const Features& weights, int outputBuffer)
{
    const std::int64_t tokens = qkv.size.width;
    const std::int64_t heads = weights.size.height;
    const std::int64_t width = qkv.channels / 3;
    const std::int64_t size = width / heads;
    const Features output{.buffer = outputBuffer, .size = qkv.size, .channels = width};
    const dnnl::matmul::primitive_desc product(
        cpuEngine(), {{heads, tokens, tokens}, DataType::f32, Tag::abc},
        {{heads, tokens, size}, DataType::f32, dnnl::memory::dims{size, qkv.channels, 1}},
        {{heads, tokens, size}, DataType::f32, dnnl::memory::dims{size, width, 1}}, withOwnScratch());
    return {.output = output, .run = [=, multiply = dnnl::matmul(product)](RunMemory& memory) {
                memory[output]; // the strided view alone would leave the buffer short
                memory.execute(
                    multiply, product,
                    {{DNNL_ARG_SRC, memory.view(weights.buffer, product.src_desc())},
                     {DNNL_ARG_WEIGHTS, memory.view(qkv.buffer, product.weights_desc(), 2 * width * sizeof(float))},
                     {DNNL_ARG_DST, memory.view(outputBuffer, product.dst_desc())}});
            }};
}

} // namespace histolens
