#include "core/nn/resnet.h"

#include "core/nn/module_weights.h"
#include <cmath>
#include <format>

namespace histolens::nn {

class ResNet::Filters : public Layer {
public:
    Filters(std::int64_t inputs, const Shape& shape) : stride(shape.stride), padding(shape.size / 2)
    {
        const Draw he = normal(std::sqrt(2.0 / static_cast<double>(shape.outputs * shape.size * shape.size)));
        weight = addParameter("weight", {shape.outputs, inputs, shape.size, shape.size},
                              [he](at::IntArrayRef sizes, at::Generator& random) {
                                  return he(sizes, random).contiguous(torch::MemoryFormat::ChannelsLast);
                              });
    }

    torch::Tensor weight;
    int stride;
    int padding;
};

torch::Tensor ResNet::Unit::forward(const torch::Tensor& x) const
{
    return norm->forward(torch::conv2d(x, filters->weight.to(x.dtype()), {}, filters->stride, filters->padding));
}

FoldedConvolution ResNet::Unit::folded() const
{
    const auto [gain, offset] = norm->affine();
    return {.filters = toArray(filters->weight * gain.view({-1, 1, 1, 1})),
            .bias = toArray(offset).values,
            .stride = filters->stride,
            .padding = filters->padding};
}

ResNet::ResNet(const ResNetLayout& layout, Normalisation normalisation, std::int64_t classes)
    : Network(std::move(normalisation)),
      m_stem(addUnit("conv1", "bn1", 3, {.outputs = layout.width, .size = 7, .stride = 2}))
{
    std::int64_t channels = layout.width;
    for (int stage = 0; stage < 4; ++stage) {
        const std::int64_t width = layout.width << stage;
        for (int index = 0; index < layout.depths.at(stage); ++index) {
            const int stride = stage > 0 && index == 0 ? 2 : 1;
            const Shape striding{.outputs = width, .size = 3, .stride = stride};
            const auto shapes = layout.hasBottlenecks
                                    ? std::vector<Shape>{{.outputs = width}, striding, {.outputs = 4 * width}}
                                    : std::vector<Shape>{striding, {.outputs = width, .size = 3}};
            addBlock(std::format("layer{}.{}", stage + 1, index), channels, shapes, stride);
            channels = shapes.back().outputs;
        }
    }
    addHead(layout, Pool::Mean, classes);
}

ResNet::Unit ResNet::addUnit(const std::string& filters, const std::string& norm, std::int64_t inputs,
                             const Shape& shape)
{
    return {.filters = add<Filters>(filters, inputs, shape), .norm = add<BatchNorm>(norm, shape.outputs)};
}

void ResNet::addBlock(const std::string& name, std::int64_t inputs, const std::vector<Shape>& shapes, int stride)
{
    Block& block = m_blocks.emplace_back();
    std::int64_t channels = inputs;
    for (const Shape& shape : shapes) {
        const std::size_t number = block.path.size() + 1;
        block.path.push_back(
            addUnit(std::format("{}.conv{}", name, number), std::format("{}.bn{}", name, number), channels, shape));
        channels = shape.outputs;
    }
    if (stride != 1 || channels != inputs) {
        block.shortcut =
            addUnit(name + ".downsample.0", name + ".downsample.1", inputs, {.outputs = channels, .stride = stride});
    }
}

torch::Tensor ResNet::features(const torch::Tensor& images)
{
    auto x = m_stem.forward(normalised(images).contiguous(torch::MemoryFormat::ChannelsLast));
    x = torch::max_pool2d(x, 3, 2, 1).relu(); // the same as ReLU first, on a quarter of the values
    for (const auto& block : m_blocks) {
        auto y = block.path.front().forward(x);
        for (const Unit& unit : std::span(block.path).subspan(1)) {
            y = unit.forward(y.relu_());
        }
        x = y.add_(block.shortcut.transform([&](const Unit& unit) { return unit.forward(x); }).value_or(x)).relu_();
    }
    return x.to(torch::kFloat).mean({2, 3});
}

FoldedResNet ResNet::folded() const
{
    FoldedResNet network{.stem = m_stem.folded()};
    network.stem.padding = 0;
    foldNormalisation(network.stem);
    for (const auto& [path, shortcut] : m_blocks) {
        FoldedResNet::Block& block = network.blocks.emplace_back();
        std::ranges::transform(path, std::back_inserter(block.path), &Unit::folded);
        block.shortcut = shortcut.transform(&Unit::folded);
    }
    return network;
}

} // namespace histolens::nn
