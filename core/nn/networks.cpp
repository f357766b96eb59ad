#include "core/nn/invariant_net.h"
#include "core/nn/module_weights.h"
#include "core/nn/resnet.h"
#include "core/nn/vit.h"

namespace histolens::nn {

namespace {

template <typename Net>
Net& lent(Net& network, const Layout& layout, const Weights& weights)
{
    lendWeights(network, weights, [&](const std::string& name) { return isHeadTensor(layout, name); });
    return network;
}

} // namespace

std::shared_ptr<Network> makeNetwork(const Layout& layout, const Normalisation& normalisation, Pool pool,
                                     std::int64_t classes)
{
    if (const auto* resNet = std::get_if<ResNetLayout>(&layout)) {
        return std::make_shared<ResNet>(*resNet, normalisation, classes);
    }
    if (const auto* vit = std::get_if<VitLayout>(&layout)) {
        return std::make_shared<Vit>(*vit, normalisation, pool, classes);
    }
    return std::make_shared<InvariantNet>(std::get<InvariantLayout>(layout), normalisation);
}

void checkWeights(const Layout& layout, const Weights& weights)
{
    lent(*makeNetwork(layout, {}, Pool::Mean, 0), layout, weights);
}

FoldedInvariantNet fold(const InvariantLayout& layout, const Weights& weights, const Normalisation& normalisation)
{
    const torch::NoGradGuard noGradients;
    InvariantNet network(layout, normalisation);
    return lent(network, layout, weights).folded();
}

FoldedResNet fold(const ResNetLayout& layout, const Weights& weights, const Normalisation& normalisation)
{
    const torch::NoGradGuard noGradients;
    ResNet network(layout, normalisation, 0);
    return lent(network, layout, weights).folded();
}

FoldedVit fold(const VitLayout& layout, const Weights& weights, const Normalisation& normalisation, int windowPx)
{
    const torch::NoGradGuard noGradients;
    Vit network(layout, normalisation, Pool::Mean, 0);
    return lent(network, layout, weights).folded(windowPx);
}

} // namespace histolens::nn
