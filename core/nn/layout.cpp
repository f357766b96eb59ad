#include "core/nn/layout.h"

#include <cmath>
#include <format>
#include <stdexcept>

namespace histolens::nn {

namespace {

constexpr std::int64_t maxDepth = 128;

/// How many of `prefix`0`suffix`, `prefix`1`suffix` and so on there are. The first must exist.
std::int64_t countRun(const Weights& weights, const std::string& prefix, const std::string& suffix)
{
    std::int64_t count = 1;
    while (count < maxDepth && weights.contains(std::format("{}{}{}", prefix, count, suffix))) {
        ++count;
    }
    return count;
}

} // namespace

std::vector<std::int64_t> shapeOf(const Weights& weights, const std::string& name, std::size_t dimensions)
{
    const auto found = weights.find(name);
    if (found == weights.end()) {
        throw std::invalid_argument("tensor " + name + " is missing");
    }
    if (found->second.shape.size() != dimensions || found->second.values.empty()) {
        throw std::invalid_argument("tensor " + name + " has the wrong shape");
    }
    return found->second.shape;
}

std::int64_t featureCount(const Layout& layout, Pool pool)
{
    if (const auto* resNet = std::get_if<ResNetLayout>(&layout)) {
        return resNet->width * (resNet->hasBottlenecks ? 32 : 8);
    }
    if (const auto* vit = std::get_if<VitLayout>(&layout)) {
        return vit->width * (pool == Pool::Both ? 2 : 1);
    }
    const auto* invariant = std::get_if<InvariantLayout>(&layout);
    return invariant != nullptr ? invariant->sets.back() : 0;
}

std::string headName(const Layout& layout)
{
    return std::holds_alternative<ResNetLayout>(layout) ? "fc" : "head";
}

bool isHeadTensor(const Layout& layout, const std::string& name)
{
    const std::string head = headName(layout);
    return name == head + ".weight" || name == head + ".bias" || name == head + "_hidden.weight" ||
           name == head + "_hidden.bias";
}

ResNetLayout inferResNet(const Weights& weights)
{
    ResNetLayout layout{.hasBottlenecks = weights.contains("layer1.0.conv3.weight"),
                        .width = shapeOf(weights, "conv1.weight", 4)[0]};
    for (int stage = 1; std::int64_t& depth : layout.depths) {
        depth = countRun(weights, std::format("layer{}.", stage++), ".conv1.weight");
    }
    return layout;
}

VitLayout inferVit(const Weights& weights, const VitSettings& settings)
{
    const auto patches = shapeOf(weights, "patch_embed.proj.weight", 4);
    VitLayout layout{.width = patches[0],
                     .depth = countRun(weights, "blocks.", ".norm1.weight"),
                     .hidden = shapeOf(weights, "blocks.0.mlp.fc2.weight", 2)[1],
                     .patchPx = patches[2],
                     .registers = weights.contains("reg_token") ? shapeOf(weights, "reg_token", 3)[1] : 0,
                     .hasLayerScale = weights.contains("blocks.0.ls1.gamma"),
                     .hasQkvBias = weights.contains("blocks.0.attn.qkv.bias"),
                     .normalisesAfterPooling = weights.contains("fc_norm.weight"),
                     .settings = settings};
    layout.isGated = shapeOf(weights, "blocks.0.mlp.fc1.weight", 2)[0] == 2 * layout.hidden;
    if (settings.heads < 1 || layout.width % settings.heads != 0) {
        throw std::invalid_argument(
            std::format("its width of {} cannot be split among {} heads", layout.width, settings.heads));
    }
    const std::int64_t positions = shapeOf(weights, "pos_embed", 3)[1];
    for (const std::int64_t prefix : {std::int64_t{1}, 1 + layout.registers, std::int64_t{0}}) {
        layout.positionedPrefix = prefix;
        layout.grid = std::lround(std::sqrt(std::max<std::int64_t>(positions - prefix, 1)));
        if (layout.grid * layout.grid + prefix == positions) {
            return layout;
        }
    }
    throw std::invalid_argument("tensor pos_embed is not for a square of patches");
}

} // namespace histolens::nn
