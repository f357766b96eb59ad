#pragma once

#include "core/nn/folded_network.h"
#include <torch/nn/module.h>
#include <torch/types.h>
#include <torch/utils.h>

namespace histolens::nn {

// Layers with PyTorch's tensor names. Unlike Torch's own they take no memory until they are initialised or lent
// weights, they draw from the job's generator, and they compute in the type of their input.

/// A module whose weights start as placeholders.
class Layer : public torch::nn::Module {
public:
    /// Gives this layer and all below it their first weights.
    void initialise(at::Generator& random);

protected:
    using Draw = std::function<torch::Tensor(at::IntArrayRef, at::Generator&)>;
    static Draw constant(double value);
    static Draw normal(double deviation);
    /// Xavier's uniform range for a matrix with the first axis as its rows.
    static Draw xavier();

    torch::Tensor addParameter(const std::string& name, at::IntArrayRef shape, Draw draw);
    torch::Tensor addBuffer(const std::string& name, at::IntArrayRef shape, Draw draw);

    template <typename Child, typename... Arguments>
    std::shared_ptr<Child> add(const std::string& name, Arguments&&... arguments)
    {
        return registerAt(name, std::make_shared<Child>(std::forward<Arguments>(arguments)...));
    }

private:
    /// A name with dots makes the modules on the way.
    template <typename Child>
    std::shared_ptr<Child> registerAt(const std::string& name, const std::shared_ptr<Child>& child)
    {
        const auto dot = name.rfind('.');
        return dot == std::string::npos ? register_module(name, child)
                                        : groupAt(name.substr(0, dot)).register_module(name.substr(dot + 1), child);
    }
    torch::nn::Module& groupAt(const std::string& name);

    std::vector<std::pair<torch::Tensor, Draw>> m_draws;
};

/// A linear layer, or with `inputShape` one whose weights are shaped as a convolution's.
class Dense : public Layer {
public:
    Dense(std::int64_t inputs, std::int64_t outputs, bool hasBias = true);
    Dense(at::IntArrayRef inputShape, std::int64_t outputs, bool hasBias);
    torch::Tensor forward(const torch::Tensor& x) const;

    torch::Tensor weight, bias;
};

class LayerNorm : public Layer {
public:
    LayerNorm(std::int64_t width, double epsilon);
    torch::Tensor forward(const torch::Tensor& x) const;

    torch::Tensor weight, bias;

private:
    double m_epsilon;
};

class BatchNorm : public Layer {
public:
    explicit BatchNorm(std::int64_t channels);
    torch::Tensor forward(const torch::Tensor& x) const;
    /// The factor and the offset that it amounts to in inference.
    std::pair<torch::Tensor, torch::Tensor> affine() const;

private:
    torch::Tensor m_weight, m_bias, m_mean, m_variance;
};

/// A network that turns windows into features, and those into logits.
class Network : public Layer {
public:
    /// RGB in 0..1 [batch, 3, H, W] to [batch, features].
    virtual torch::Tensor features(const torch::Tensor& images) = 0;
    virtual torch::Tensor logitsOf(const torch::Tensor& features) { return m_head->forward(features); }
    torch::Tensor normalised(const torch::Tensor& images) const;

protected:
    explicit Network(Normalisation normalisation) : m_normalisation(std::move(normalisation)) {}
    /// Adds none for no classes.
    void addHead(const Layout& layout, Pool pool, std::int64_t classes);
    /// Makes a first layer [out, 3, height, width] take 0..255, which is exact where it pads with the mean colour.
    void foldNormalisation(FoldedConvolution& convolution) const;

private:
    Normalisation m_normalisation;
    std::shared_ptr<Dense> m_head;
};

/// With placeholders for weights. `layout` is not a program's.
std::shared_ptr<Network> makeNetwork(const Layout& layout, const Normalisation& normalisation, Pool pool,
                                     std::int64_t classes);

} // namespace histolens::nn
