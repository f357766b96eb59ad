#include "core/nn/masked_decoder.h"
#include "core/nn/module_weights.h"
#include "core/nn/optimiser.h"
#include "core/nn/paper_augmentation.h"
#include <ATen/Parallel.h>
#include <ranges>
#include <torch/csrc/autograd/autograd.h>

namespace histolens::nn {

namespace {

/// A weight that takes no part has no gradient.
void addTo(std::vector<torch::Tensor>& sums, const std::vector<torch::Tensor>& terms)
{
    sums.resize(terms.size());
    for (auto [sum, term] : std::views::zip(sums, terms)) {
        sum = sum.defined() ? sum + term : term;
    }
}

class Autoencoder : public Learner {
public:
    Autoencoder(const NetworkSpec& spec, const AutoencoderRecipe& recipe, const Compute& compute)
        : m_spec(spec), m_patchPx(std::get<VitLayout>(spec.layout).patchPx), m_grid(spec.windowPx / m_patchPx),
          m_visible(std::clamp<std::int64_t>(
              static_cast<std::int64_t>(static_cast<double>(m_grid * m_grid) * (1 - recipe.maskedShare)), 1,
              m_grid * m_grid - 1)),
          m_optimiser(recipe.schedule, compute),
          m_encoder(std::dynamic_pointer_cast<Vit>(startNetwork(spec, m_optimiser.randomAt(-1)))),
          m_decoder(std::make_shared<MaskedDecoder>(std::get<VitLayout>(spec.layout), recipe.decoder, m_grid))
    {
        m_decoder->initialise(m_optimiser.randomAt(-2));
        m_optimiser.adopt("encoder", m_encoder);
        m_optimiser.adopt("decoder", m_decoder);
    }

    Losses learn(const Batch& batch, int step) override
    {
        const auto [images, order] = prepare(m_optimiser.imagesOf(batch.pixels, m_spec.windowPx), step);
        // On a processor each core takes its own images, a few at a time, so none waits for another and its cache
        // suffices.
        const std::int64_t count = images.size(0);
        const std::int64_t workers = images.is_cpu() ? std::min<std::int64_t>(at::get_num_threads(), count) : 1;
        const std::int64_t atOnce = images.is_cpu() ? std::max<std::int64_t>(1, 1600 / (m_grid * m_grid)) : count;
        const std::vector<torch::Tensor> parameters = m_optimiser.parameters();
        std::vector<std::vector<torch::Tensor>> sums(workers); // the gradients, and then the loss
        at::parallel_for(0, workers, 1, [&](std::int64_t firstWorker, std::int64_t endWorker) {
            for (std::int64_t worker = firstWorker; worker < endWorker; ++worker) {
                const std::int64_t end = count * (worker + 1) / workers;
                for (std::int64_t first = count * worker / workers; first < end; first += atOnce) {
                    const std::int64_t size = std::min(atOnce, end - first);
                    const auto loss =
                        guess(images.narrow(0, first, size), order.narrow(0, first, size)).loss() * size / count;
                    std::vector<torch::Tensor> own = torch::autograd::grad({loss}, parameters, {}, {}, false, true);
                    own.push_back(loss.detach());
                    addTo(sums[worker], own);
                }
            }
        });
        std::ranges::for_each(sums | std::views::drop(1), [&](const auto& sum) { addTo(sums.front(), sum); });
        for (const auto& [parameter, gradient] : std::views::zip(parameters, sums.front())) {
            parameter.mutable_grad() = gradient.defined() ? gradient.contiguous() : torch::zeros_like(parameter);
        }
        m_optimiser.step(step);
        return {.main = sums.front().back().item<double>()};
    }

    Array preview(const Batch& batch, int step, std::int64_t count) override
    {
        const torch::NoGradGuard noGradients;
        const auto [images, order] =
            prepare(m_optimiser.imagesOf(batch.pixels, m_spec.windowPx).slice(0, 0, count), step);
        const auto colours = [&](const std::vector<float>& values) {
            return torch::tensor(values).to(images.device());
        };
        const auto predicted =
            guess(images, order).predicted.unflatten(2, {-1, 3}) * colours(m_spec.normalisation.deviation) +
            colours(m_spec.normalisation.mean);
        const auto original =
            m_encoder->patchesOf(images).unflatten(2, {3, -1}).transpose(2, 3); // [batch, patches, pixels, 3]
        const auto masked = order.slice(1, m_visible).unsqueeze(2).unsqueeze(3).expand_as(predicted);
        const auto rows =
            torch::stack({original, original.scatter(1, masked, 0.5), original.scatter(1, masked, predicted)});
        return toArray(rows.reshape({3, -1, m_grid, m_grid, m_patchPx, m_patchPx, 3})
                           .transpose(3, 4)
                           .reshape({3, -1, m_spec.windowPx, m_spec.windowPx, 3}));
    }

    Weights weights() const override { return exportWeights(*m_encoder); }
    Weights state() const override { return exportWeights(m_optimiser); }
    void restore(const Weights& state) override { importWeights(m_optimiser, state); }

private:
    /// The varied images, and a random order of each one's patches.
    std::pair<torch::Tensor, torch::Tensor> prepare(const torch::Tensor& images, int step)
    {
        at::Generator& random = m_optimiser.randomAt(step);
        const auto order =
            torch::rand({images.size(0), m_grid * m_grid}, random).to(images.device()).argsort(std::int64_t{1});
        return {cropAtRandom(images, 0.2, true, random), order};
    }

    MaskedDecoder::Guess guess(const torch::Tensor& images, const torch::Tensor& order) const
    {
        return m_decoder->guess(*m_encoder, images, order, m_visible, m_optimiser.precision());
    }

    NetworkSpec m_spec;
    std::int64_t m_patchPx;
    std::int64_t m_grid;
    std::int64_t m_visible;
    Optimiser m_optimiser;
    std::shared_ptr<Vit> m_encoder;
    std::shared_ptr<MaskedDecoder> m_decoder;
};

} // namespace

std::unique_ptr<Learner> makeAutoencoderLearner(const NetworkSpec& encoder, const AutoencoderRecipe& recipe,
                                                const Compute& compute)
{
    return std::make_unique<Autoencoder>(encoder, recipe, compute);
}

} // namespace histolens::nn
