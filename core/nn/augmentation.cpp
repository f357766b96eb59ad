#include "core/nn/augmentation.h"

#include <cmath>
#include <numbers>

namespace histolens::nn {
namespace {

torch::Tensor uniform(at::IntArrayRef shape, double reach, at::Generator& random)
{
    return torch::empty(shape).uniform_(-reach, reach, random);
}

torch::Tensor turn(const torch::Tensor& images, const Augmentation& amounts, at::Generator& random)
{
    const auto count = images.size(0);
    const auto angle = uniform({count}, std::numbers::pi, random);
    const auto zoom = 1 + uniform({count}, amounts.zoom, random);
    const auto shift = uniform({2, count}, 2 * amounts.shiftPx / static_cast<double>(images.size(3)), random);
    const auto cos = angle.cos() * zoom;
    const auto sin = angle.sin() * zoom;
    const auto transform = torch::stack({cos, -sin, shift[0], sin, cos, shift[1]}, 1).view({count, 2, 3});
    const auto grid = torch::affine_grid_generator(transform.to(images.device()), images.sizes(), false);
    constexpr int bilinear = 0;
    constexpr int reflection = 2;
    return torch::grid_sampler(images, grid, bilinear, reflection, false);
}

/// Scales each stain in optical density (Tellez et al. 2018). Pixels are [batch, 3, H * W].
torch::Tensor restain(const torch::Tensor& pixels, const Augmentation& amounts, at::Generator& random)
{
    // Columns are haematoxylin, eosin and DAB, from Ruifrok and Johnston 2001.
    static const auto stains = torch::tensor({{0.65F, 0.07F, 0.27F}, {0.70F, 0.99F, 0.57F}, {0.29F, 0.11F, 0.78F}});
    static const auto unmix = stains.inverse();
    const auto count = pixels.size(0);
    const auto mix = (stains * (1 + uniform({count, 1, 3}, amounts.stain, random))).matmul(unmix);
    const auto offset = stains.matmul(uniform({count, 3, 1}, amounts.stainOffset, random));
    const auto device = pixels.device();
    return torch::baddbmm(offset.to(device), mix.to(device), pixels.clamp_min(1.0 / 255).log_()).exp_();
}

/// Brightness, contrast, saturation and hue as one affine map, so that the pixels are visited once.
torch::Tensor recolour(const torch::Tensor& pixels, const Augmentation& amounts, at::Generator& random)
{
    static const auto toGrey = torch::tensor({0.2989F, 0.587F, 0.114F}).expand({3, 3});
    static const auto toDiagonal = torch::full({3, 3}, 1.0F / 3);
    static const auto aroundDiagonal =
        torch::tensor({{0.F, -1.F, 1.F}, {1.F, 0.F, -1.F}, {-1.F, 1.F, 0.F}}) * std::numbers::inv_sqrt3;
    const auto draw = [&](double reach) { return uniform({pixels.size(0), 1, 1}, reach, random); };
    const auto brightness = 1 + draw(amounts.brightness);
    const auto contrast = 1 + draw(amounts.contrast);
    const auto saturation = 1 + draw(amounts.saturation);
    const auto hue = draw(2 * std::numbers::pi * amounts.hueTurns);

    const auto saturate = saturation * torch::eye(3) + (1 - saturation) * toGrey;
    const auto shiftHue = hue.cos() * torch::eye(3) + (1 - hue.cos()) * toDiagonal + hue.sin() * aroundDiagonal;
    const auto mix = brightness * contrast * shiftHue.matmul(saturate);
    const auto device = pixels.device();
    const auto offset = (brightness * (1 - contrast)).to(device) * pixels.mean({1, 2}, true);
    return torch::baddbmm(offset, mix.to(device), pixels);
}

torch::Tensor refocus(const torch::Tensor& images, const Augmentation& amounts, at::Generator& random)
{
    const auto padded = torch::replication_pad2d(images, {1, 1, 1, 1});
    const auto smooth = [](const torch::Tensor& x, int axis) {
        return (x.slice(axis, 0, -2) + x.slice(axis, 2)).add_(x.slice(axis, 1, -1), 2);
    };
    const auto blurred = smooth(smooth(padded, 2), 3).div_(16);
    const auto blend = uniform({images.size(0), 1, 1, 1}, amounts.focus, random).to(images.device());
    return blurred.sub_(images).mul_(blend).add_(images);
}

} // namespace

torch::Tensor augment(const torch::Tensor& images, const Augmentation& amounts, at::Generator& random)
{
    auto varied = refocus(images, amounts, random).contiguous();
    if (const auto turned = std::lround(amounts.turnedShare * static_cast<double>(images.size(0))); turned > 0) {
        const auto part = varied.slice(0, 0, turned);
        part.copy_(turn(part, amounts, random));
    }
    return recolour(restain(varied.flatten(2), amounts, random), amounts, random).clamp_(0, 1).view(images.sizes());
}

} // namespace histolens::nn
