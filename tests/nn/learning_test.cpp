#include "core/model/safetensors.h"
#include "core/nn/losses.h"
#include "core/nn/masked_decoder.h"
#include "core/nn/module_weights.h"
#include "core/nn/optimiser.h"
#include "core/nn/paper_augmentation.h"
#include "tests/support/fixtures.h"
#include <ATen/CPUGeneratorImpl.h>

using namespace histolens;
using namespace histolens::test;

namespace {

const nn::Weights& oracle()
{
    static const nn::Weights tensors = readSafetensors(fixture("training.safetensors")).tensors;
    return tensors;
}

torch::Tensor given(const std::string& name)
{
    return nn::viewOf(oracle().at(name)).clone();
}

double distance(const torch::Tensor& a, const torch::Tensor& b)
{
    return a.sizes() == b.sizes() ? (a - b).abs().max().item<double>() : INFINITY;
}

class LearningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void bothLossesAndTheirGradientsMatchPyTorch()
    {
        const auto projections = given("projections").requires_grad_();
        const auto logits = given("logits").requires_grad_();
        const auto contrastive = nn::contrastiveLoss(projections, 0.5);
        const auto entropy = nn::crossEntropy(logits, given("labels").to(torch::kLong));
        (contrastive + entropy).backward();
        QCOMPARE_LE(distance(contrastive, given("contrastive")), 1e-5);
        QCOMPARE_LE(distance(entropy, given("entropy")), 1e-5);
        QCOMPARE_LE(distance(projections.grad(), given("projections_gradient")), 1e-5);
        QCOMPARE_LE(distance(logits.grad(), given("logits_gradient")), 1e-5);
    }

    static void theOptimisersMatchPyTorch()
    {
        for (const auto& [name, schedule] :
             {std::pair("sgd", nn::Schedule{.isAdamW = false, .rate = 0.001, .weightDecay = 0}),
              {"adamw", {.rate = 0.1, .steps = 3}}}) {
            const auto module = std::make_shared<torch::nn::Module>();
            const auto weight = module->register_parameter("weight", given("start"));
            const auto bias = module->register_parameter("bias", torch::ones(1));
            nn::Optimiser optimiser(schedule, {});
            optimiser.adopt("network", module);
            for (int step = 0; step < 3; ++step) {
                (weight.pow(3).sum() + 0 * bias.sum()).backward();
                optimiser.step(step);
            }
            QCOMPARE_LE(distance(weight, given(name)), 1e-5);
            QCOMPARE(bias.item<float>(), 1.F); // it does not decay
        }
    }

    static void colourJitterMatchesTorchvision()
    {
        for (int adjustment = 0; adjustment < 4; ++adjustment) {
            QCOMPARE_LE(
                distance(nn::adjustColour(given("jitter_images"), adjustment, given("jitter_amounts")[adjustment]),
                         given("jittered")[adjustment]),
                1e-4);
        }
    }

    static void allEightOrientationsAreEquallyLikely()
    {
        auto random = at::make_generator<at::CPUGeneratorImpl>(1);
        const auto turned = nn::orientAtRandom(torch::arange(4.0).view({1, 1, 2, 2}).expand({4000, 3, 2, 2}), random);
        const auto counts = torch::bincount(
            (4 * turned.select(1, 0).flatten(1).select(1, 0) + turned.select(1, 0).flatten(1).select(1, 1))
                .to(torch::kLong));
        QCOMPARE(counts.gt(420).logical_and(counts.lt(580)).sum().item<int>(), 8);
    }

    static void theAutoencoderMatchesTransformers()
    {
        const nn::VitLayout layout{
            .width = 16, .depth = 2, .hidden = 32, .patchPx = 4, .grid = 4, .settings = {.heads = 2}};
        nn::Vit encoder(layout, {}, nn::Pool::Mean, 0);
        nn::MaskedDecoder decoder(layout, {.width = 8, .depth = 2, .hidden = 32, .settings = {.heads = 2}}, 4);
        std::array<nn::Weights, 2> halves;
        for (const auto& [name, array] : oracle()) {
            if (name.starts_with("mae/")) {
                halves.at(name.contains("decoder") || name.contains("mask_token") ? 1 : 0)[name.substr(4)] = array;
            }
        }
        nn::lendWeights(encoder, halves[0]);
        nn::lendWeights(decoder, halves[1]);
        const auto order = given("mae_order").to(torch::kLong);
        const nn::MaskedDecoder::Guess guess = decoder.guess(encoder, given("mae_images"), order, 4, torch::kFloat);
        QCOMPARE_LE(distance(guess.predicted, given("mae_pixels").take_along_dim(order.slice(1, 4).unsqueeze(2), 1)),
                    1e-4);
        QCOMPARE_LE(distance(guess.loss(), given("mae_loss")), 1e-4);
        QCOMPARE_LE(distance(nn::sineCosinePositions(4, 16, 0)[0], given("waves")), 1e-5);
    }
};

} // namespace

QTEST_GUILESS_MAIN(LearningTest)
#include "learning_test.moc"
