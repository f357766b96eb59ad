#include "core/nn/augmentation.h"
#include "core/nn/losses.h"
#include "core/nn/module_weights.h"
#include "core/nn/optimiser.h"
#include "core/nn/paper_augmentation.h"

namespace histolens::nn {

namespace {

/// SimCLR's, which leads from features to where the contrastive loss is taken.
class ProjectionHead : public Layer {
public:
    explicit ProjectionHead(std::int64_t features, std::int64_t size = 128)
        : m_first(add<Dense>("fc1", features, std::max(features, size), false)),
          m_second(add<Dense>("fc2", std::max(features, size), size, false)),
          m_firstNorm(add<BatchNorm>("bn1", std::max(features, size))), m_secondNorm(add<BatchNorm>("bn2", size))
    {
    }

    torch::Tensor forward(const torch::Tensor& features) const
    {
        return m_secondNorm->forward(m_second->forward(m_firstNorm->forward(m_first->forward(features)).relu()));
    }

private:
    std::shared_ptr<Dense> m_first, m_second;
    std::shared_ptr<BatchNorm> m_firstNorm, m_secondNorm;
};

class Detector : public DetectorLearner {
public:
    Detector(const NetworkSpec& spec, const DetectorRecipe& recipe, const Compute& compute,
             const std::optional<NetworkSpec>& teacher)
        : m_spec(spec), m_recipe(recipe), m_optimiser(recipe.schedule, compute),
          m_network(startNetwork(spec, m_optimiser.randomAt(-1))), m_kept(m_network)
    {
        m_optimiser.adopt("network", m_network);
        if (recipe.averagesWeights) {
            m_kept = startNetwork(spec, m_optimiser.randomAt(-1));
            m_kept->eval();
            m_optimiser.adopt("average", m_kept, true);
        }
        if (recipe.gamma > 0) {
            m_projection = std::make_shared<ProjectionHead>(featureCount(spec.layout, spec.pool));
            m_projection->initialise(m_optimiser.randomAt(-2));
            m_optimiser.adopt("projection", m_projection);
        }
        if (teacher) {
            m_teacher = startNetwork(*teacher, m_optimiser.randomAt(-3));
            m_teacher->to(torch::Device(compute.device));
            m_teacher->eval();
            m_teacherPx = teacher->windowPx;
        }
    }

    Losses learn(const Batch& batch, int step) override
    {
        at::Generator& random = m_optimiser.randomAt(step);
        const auto images = m_optimiser.imagesOf(batch.pixels, m_spec.windowPx);
        m_network->train();
        const auto contrastive = m_projection ? learnToContrast(images, random) : torch::Tensor();

        const auto labels = torch::tensor(batch.labels).to(images.device());
        const auto loss = m_teacher
                              ? lossAgainstTeacher(vary(images, random), random)
                              : crossEntropy(logitsOf(*m_network, vary(images.slice(0, 0, labels.size(0)), random)),
                                             labels, m_recipe.labelSmoothing);
        loss.backward();
        m_optimiser.step(step);
        if (m_kept != m_network) {
            updateAverage(step);
        }
        return {.main = loss.item<double>(),
                .contrastive = m_projection ? std::optional(contrastive.item<double>()) : std::nullopt};
    }

    std::vector<float> predict(std::span<const std::uint8_t> pixels) override
    {
        const torch::NoGradGuard noGradients;
        m_kept->eval();
        return toArray(logitsOf(*m_kept, m_optimiser.imagesOf(pixels, m_spec.windowPx)).softmax(1)).values;
    }

    Array preview(const Batch& batch, int step, std::int64_t count) override
    {
        at::Generator& random = m_optimiser.randomAt(step);
        const auto images = m_optimiser.imagesOf(batch.pixels, m_spec.windowPx).slice(0, 0, count);
        std::vector rows{images, vary(images, random)};
        if (m_projection) {
            rows.push_back(contrastiveView(images, random));
        }
        return toArray(torch::stack(rows).movedim(2, 4));
    }

    Weights weights() const override { return exportWeights(*m_kept); }
    Weights state() const override { return exportWeights(m_optimiser); }
    void restore(const Weights& state) override { importWeights(m_optimiser, state); }

private:
    torch::Tensor logitsOf(Network& network, const torch::Tensor& images) const
    {
        return network.logitsOf(network.features(images.to(m_optimiser.precision())));
    }

    torch::Tensor vary(const torch::Tensor& images, at::Generator& random) const
    {
        // The invariant network cannot tell orientations apart.
        const bool orients =
            m_recipe.variesAsPaper || m_teacher || !std::holds_alternative<InvariantLayout>(m_spec.layout);
        const auto oriented = orients ? orientAtRandom(images, random) : images;
        return m_recipe.variesAsPaper ? jitterColours(oriented, zhengJitter, random) : augment(oriented, {}, random);
    }

    /// Leaves its gradients, and returns the loss.
    torch::Tensor learnToContrast(const torch::Tensor& images, at::Generator& random)
    {
        // The norms' running statistics are for windows as a scan sees them, and these views are far from that.
        const std::vector<torch::Tensor> statistics = m_network->buffers();
        std::vector<torch::Tensor> earlier(statistics.size());
        std::ranges::transform(statistics, earlier.begin(), [](const torch::Tensor& one) { return one.clone(); });

        const auto views = contrastiveView(torch::cat({images, images}), random).to(m_optimiser.precision());
        const auto loss = contrastiveLoss(m_projection->forward(m_network->features(views)), m_recipe.temperature);
        (m_recipe.gamma * loss).backward();
        torch::_foreach_copy_(statistics, earlier);
        return loss.detach();
    }

    /// Both see the very same blends, which go beyond what any label describes (Beyer et al. 2022).
    torch::Tensor lossAgainstTeacher(const torch::Tensor& images, at::Generator& random) const
    {
        constexpr double softness = 2;
        const auto shares = (torch::rand({images.size(0), 1, 1, 1}, random) - 0.5).clamp_min(0).to(images.device());
        const auto blends = images.lerp(images.roll(1, 0), shares);
        torch::Tensor targets;
        {
            const torch::NoGradGuard noGradients;
            const auto enlarged = m_teacherPx == m_spec.windowPx
                                      ? blends
                                      : torch::_upsample_bilinear2d_aa(blends, {m_teacherPx, m_teacherPx}, false);
            targets = (logitsOf(*m_teacher, enlarged) / softness).softmax(1);
        }
        return crossEntropy(logitsOf(*m_network, blends) / softness, targets);
    }

    /// The average looks back over the last twentieth of the steps so far.
    void updateAverage(int step) const
    {
        const torch::NoGradGuard noGradients;
        const double share = std::min(1.0, 20.0 / (step + 1));
        torch::_foreach_lerp_(m_kept->parameters(), m_network->parameters(), share);
        torch::_foreach_lerp_(m_kept->buffers(), m_network->buffers(), share);
    }

    NetworkSpec m_spec;
    DetectorRecipe m_recipe;
    Optimiser m_optimiser;
    std::shared_ptr<Network> m_network, m_kept, m_teacher;
    std::shared_ptr<ProjectionHead> m_projection;
    int m_teacherPx = 0;
};

} // namespace

std::unique_ptr<DetectorLearner> makeDetectorLearner(const NetworkSpec& network, const DetectorRecipe& recipe,
                                                     const Compute& compute, const std::optional<NetworkSpec>& teacher)
{
    return std::make_unique<Detector>(network, recipe, compute, teacher);
}

} // namespace histolens::nn
