#include "core/nn/layers.h"

#include "core/nn/module_weights.h"
#include <cmath>

namespace histolens::nn {

namespace {
constexpr double batchEpsilon = 1e-5;
constexpr double batchMomentum = 0.1;
} // namespace

void Layer::initialise(at::Generator& random)
{
    const torch::NoGradGuard noGradients;
    const auto drawOwn = [&](const torch::nn::Module& module) {
        if (const auto* layer = dynamic_cast<const Layer*>(&module)) {
            for (const auto& [tensor, draw] : layer->m_draws) {
                tensor.set_data(draw(tensor.sizes(), random));
            }
        }
    };
    drawOwn(*this);
    for (const auto& module : modules(/*include_self=*/false)) {
        drawOwn(*module);
    }
}

Layer::Draw Layer::constant(double value)
{
    return [value](at::IntArrayRef shape, at::Generator&) { return torch::full(shape, value); };
}

Layer::Draw Layer::normal(double deviation)
{
    return
        [deviation](at::IntArrayRef shape, at::Generator& random) { return torch::randn(shape, random) * deviation; };
}

Layer::Draw Layer::xavier()
{
    return [](at::IntArrayRef shape, at::Generator& random) {
        const auto weight = torch::empty(shape);
        const double reach = std::sqrt(6.0 / static_cast<double>(shape[0] + weight[0].numel()));
        return weight.uniform_(-reach, reach, random);
    };
}

torch::Tensor Layer::addParameter(const std::string& name, at::IntArrayRef shape, Draw draw)
{
    return m_draws.emplace_back(register_parameter(name, torch::zeros(1).expand(shape)), std::move(draw)).first;
}

torch::Tensor Layer::addBuffer(const std::string& name, at::IntArrayRef shape, Draw draw)
{
    return m_draws.emplace_back(register_buffer(name, torch::zeros(1).expand(shape)), std::move(draw)).first;
}

torch::nn::Module& Layer::groupAt(const std::string& name)
{
    const auto dot = name.rfind('.');
    torch::nn::Module& parent = dot == std::string::npos ? *this : groupAt(name.substr(0, dot));
    const std::string own = name.substr(dot + 1);
    const auto children = parent.named_children();
    return children.contains(own) ? *children[own] : *parent.register_module(own, std::make_shared<Layer>());
}

Dense::Dense(std::int64_t inputs, std::int64_t outputs, bool hasBias) : Dense(at::IntArrayRef(inputs), outputs, hasBias)
{
}

Dense::Dense(at::IntArrayRef inputShape, std::int64_t outputs, bool hasBias)
{
    std::vector shape{outputs};
    shape.append_range(inputShape);
    weight = addParameter("weight", shape, xavier());
    if (hasBias) {
        bias = addParameter("bias", {outputs}, constant(0));
    }
}

torch::Tensor Dense::forward(const torch::Tensor& x) const
{
    return torch::linear(x, weight.flatten(1).to(x.dtype()), bias.defined() ? bias.to(x.dtype()) : bias);
}

LayerNorm::LayerNorm(std::int64_t width, double epsilon)
    : weight(addParameter("weight", {width}, constant(1))), bias(addParameter("bias", {width}, constant(0))),
      m_epsilon(epsilon)
{
}

torch::Tensor LayerNorm::forward(const torch::Tensor& x) const
{
    return torch::layer_norm(x, weight.sizes(), weight, bias, m_epsilon);
}

BatchNorm::BatchNorm(std::int64_t channels)
    : m_weight(addParameter("weight", {channels}, constant(1))), m_bias(addParameter("bias", {channels}, constant(0))),
      m_mean(addBuffer("running_mean", {channels}, constant(0))),
      m_variance(addBuffer("running_var", {channels}, constant(1)))
{
}

torch::Tensor BatchNorm::forward(const torch::Tensor& x) const
{
    return torch::batch_norm(x, m_weight, m_bias, m_mean, m_variance, is_training(), batchMomentum, batchEpsilon,
                             /*cudnn_enabled=*/true);
}

std::pair<torch::Tensor, torch::Tensor> BatchNorm::affine() const
{
    const auto gain = m_weight / (m_variance + batchEpsilon).sqrt();
    return {gain, m_bias - gain * m_mean};
}

torch::Tensor Network::normalised(const torch::Tensor& images) const
{
    const auto channels = [&](const std::vector<float>& values) {
        return torch::tensor(values).view({1, 3, 1, 1}).to(images.options());
    };
    return (images - channels(m_normalisation.mean)).div_(channels(m_normalisation.deviation));
}

void Network::addHead(const Layout& layout, Pool pool, std::int64_t classes)
{
    if (classes > 0) {
        m_head = add<Dense>(headName(layout), featureCount(layout, pool), classes);
    }
}

void Network::foldNormalisation(FoldedConvolution& convolution) const
{
    const auto& shape = convolution.filters.shape;
    auto filters = torch::from_blob(convolution.filters.values.data(), shape);
    auto bias = torch::from_blob(convolution.bias.data(), {shape[0]});
    filters.div_(torch::tensor(m_normalisation.deviation).view({1, 3, 1, 1}));
    bias.sub_((filters * torch::tensor(m_normalisation.mean).view({1, 3, 1, 1})).sum({1, 2, 3}));
    filters.div_(255);
}

} // namespace histolens::nn
