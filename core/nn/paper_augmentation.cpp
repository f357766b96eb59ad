#include "core/nn/paper_augmentation.h"

#include <cmath>

namespace histolens::nn {

namespace {

torch::Tensor greyOf(const torch::Tensor& images)
{
    const auto colours = images.split(1, 1);
    return (colours[0] * 0.2989).add_(colours[1], 0.587).add_(colours[2], 0.114);
}

torch::Tensor shiftHue(const torch::Tensor& images, const torch::Tensor& turns)
{
    const auto colours = images.split(1, 1);
    const auto most = images.amax(1, true);
    const auto chroma = most - images.amin(1, true);
    const auto sixths = torch::where(most == colours[0], colours[1] - colours[2],
                                     torch::where(most == colours[1], colours[2] - colours[0] + 2 * chroma,
                                                  colours[0] - colours[1] + 4 * chroma))
                            .div_(chroma.clamp_min(1e-12))
                            .add_(6 * turns);
    auto around = sixths + torch::tensor({5.F, 3.F, 1.F}).view({1, 3, 1, 1}).to(images.device());
    around.sub_((around / 6).floor_(), 6);
    return most - chroma * torch::minimum(around, 4 - around).clamp_(0, 1);
}

/// Replaces the chosen images by what `change` makes of them, given their positions.
template <typename Change>
void changeSome(const torch::Tensor& images, const torch::Tensor& isChosen, const Change& change)
{
    if (const auto positions = isChosen.nonzero().flatten(); positions.numel() > 0) {
        const auto onDevice = positions.to(images.device());
        images.index_copy_(0, onDevice, change(images.index_select(0, onDevice), positions));
    }
}

torch::Tensor blur(const torch::Tensor& images, at::Generator& random)
{
    const std::int64_t reach = std::max<std::int64_t>(1, images.size(2) / 20);
    const auto sigma = torch::empty({images.size(0), 1}).uniform_(0.1, 2, random);
    const auto taps = (-0.5 * (torch::arange(-reach, reach + 1) / sigma).square())
                          .softmax(1)
                          .repeat_interleave(3, 0)
                          .to(images.device());
    const auto planes = torch::reflection_pad2d(images, {reach, reach, reach, reach}).flatten(0, 1).unsqueeze(0);
    const std::int64_t count = taps.size(0);
    const auto along = [&](const torch::Tensor& x, at::IntArrayRef shape) {
        return torch::conv2d(x, taps.view(shape), {}, 1, at::IntArrayRef{0, 0}, 1, count);
    };
    return along(along(planes, {count, 1, 1, -1}), {count, 1, -1, 1}).reshape(images.sizes());
}

} // namespace

torch::Tensor adjustColour(const torch::Tensor& images, int adjustment, const torch::Tensor& amounts)
{
    const auto amount = amounts.view({-1, 1, 1, 1}).to(images.device());
    if (adjustment == 0) {
        return (images * amount).clamp_(0, 1);
    }
    if (adjustment == 3) {
        return shiftHue(images, amount);
    }
    const auto grey = adjustment == 1 ? greyOf(images).mean({2, 3}, true) : greyOf(images);
    return (images * amount).add_(grey * (1 - amount)).clamp_(0, 1);
}

torch::Tensor jitterColours(const torch::Tensor& images, const Jitter& reach, at::Generator& random)
{
    const std::int64_t count = images.size(0);
    const auto factor = [&](double far) {
        return torch::empty({count}).uniform_(std::max(0.0, 1 - far), 1 + far, random);
    };
    const std::array amounts{factor(reach.brightness), factor(reach.contrast), factor(reach.saturation),
                             factor(reach.hue) - 1};
    const auto orders = torch::rand({4, count}, random).argsort(std::int64_t{0});
    auto varied = images.clone();
    for (const torch::Tensor& turn : orders.unbind()) {
        for (int adjustment = 0; adjustment < 4; ++adjustment) {
            changeSome(varied, turn == adjustment, [&](const torch::Tensor& some, const torch::Tensor& positions) {
                return adjustColour(some, adjustment, amounts.at(adjustment).index_select(0, positions));
            });
        }
    }
    return varied;
}

torch::Tensor orientAtRandom(const torch::Tensor& images, at::Generator& random)
{
    const auto coins = (torch::rand({3, images.size(0), 1, 1, 1}, random) < 0.5).to(images.device());
    auto x = torch::where(coins[0], images.flip(2), images);
    x = torch::where(coins[1], x.flip(3), x);
    return torch::where(coins[2], x.transpose(2, 3), x).contiguous();
}

torch::Tensor cropAtRandom(const torch::Tensor& images, double leastArea, bool isBicubic, at::Generator& random)
{
    constexpr int tries = 10;
    const std::int64_t count = images.size(0);
    const auto area = torch::empty({count, tries, 1}).uniform_(leastArea, 1, random);
    const auto aspect = torch::empty({count, tries, 1}).uniform_(std::log(0.75), -std::log(0.75), random).exp();
    const auto candidates = torch::cat({area * aspect, area / aspect}, 2).sqrt();
    const auto first = (candidates.amax(2, true) <= 1).to(torch::kByte).argmax(1, true);
    const auto sides = candidates.take_along_dim(first, 1).squeeze(1).clamp_max(1);
    const auto centres = (1 - sides) * (2 * torch::rand({count, 2}, random) - 1);
    sides.select(1, 0).mul_(2 * torch::randint(2, {count}, random) - 1);
    const auto transform = torch::cat({sides.diag_embed(), centres.unsqueeze(2)}, 2).to(images.device());
    constexpr int border = 1;
    return torch::grid_sampler(images, torch::affine_grid_generator(transform, images.sizes(), false),
                               isBicubic ? 2 : 0, border, false)
        .clamp_(0, 1);
}

torch::Tensor contrastiveView(const torch::Tensor& images, at::Generator& random)
{
    auto view = cropAtRandom(images, 0.08, false, random);
    const auto chances = torch::rand({3, images.size(0)}, random);
    changeSome(view, chances[0] < 0.8, [&](const torch::Tensor& some, const auto&) {
        return jitterColours(some, {.brightness = 0.8, .contrast = 0.8, .saturation = 0.8, .hue = 0.2}, random);
    });
    changeSome(view, chances[1] < 0.2,
               [](const torch::Tensor& some, const auto&) { return greyOf(some).expand_as(some); });
    changeSome(view, chances[2] < 0.5, [&](const torch::Tensor& some, const auto&) { return blur(some, random); });
    return view;
}

} // namespace histolens::nn
