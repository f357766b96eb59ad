#include "core/nn/patch_learner.h"
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <numeric>
#include <print>
#include <random>

namespace histolens {

// Trains the same seeded network on the CPU and on another LibTorch device, compares the two, and times both.
// It needs core/nn and LibTorch alone. Usage: training_device cuda

namespace {

constexpr int batch = 64;

struct Batch {
    std::vector<std::uint8_t> pixels;
    std::vector<std::int64_t> labels;
};

/// Noise, which is darker in the second class.
Batch noisyBatch(std::mt19937& random)
{
    constexpr int bytes = nn::InvariantLayout::windowPx * nn::InvariantLayout::windowPx * 3;
    Batch result;
    for (int i = 0; i < batch; ++i) {
        result.labels.push_back(i % 2);
        std::generate_n(std::back_inserter(result.pixels), bytes,
                        [&] { return 40 + random() % (i % 2 == 0 ? 200 : 90); });
    }
    return result;
}

struct Run {
    std::vector<float> losses;
    std::vector<float> probabilities;
    double msPerStep = 0;
};

Run train(const std::string& device, bool bf16, int steps)
{
    constexpr int warmUp = 5;
    std::mt19937 random(steps);
    const std::array batches{noisyBatch(random), noisyBatch(random), noisyBatch(random)};
    nn::PatchLearner learner({.steps = steps, .bf16 = bf16, .device = device});
    Run run;
    auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step) {
        start = step == warmUp ? std::chrono::steady_clock::now() : start;
        run.losses.push_back(static_cast<float>(learner.learn(batches[step % 2].pixels, batches[step % 2].labels)));
    }
    run.msPerStep =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / (steps - warmUp);
    run.probabilities = learner.predict(batches[2].pixels);
    return run;
}

double largestDifference(const std::vector<float>& a, const std::vector<float>& b)
{
    return std::transform_reduce(
        a.begin(), a.end(), b.begin(), 0.0, [](double x, double y) { return std::max(x, y); },
        [](double x, double y) { return std::isfinite(x - y) ? std::abs(x - y) : HUGE_VAL; });
}

bool agrees(const std::string& device, bool bf16)
{
    constexpr int comparedSteps = 10;
    constexpr int timedSteps = 105;
    const Run expected = train("cpu", false, comparedSteps);
    const Run actual = train(device, bf16, comparedSteps);
    const double loss = largestDifference(expected.losses, actual.losses);
    const double probability = largestDifference(expected.probabilities, actual.probabilities);
    std::println("{}: differs from float32 on the CPU by {:.5f} in loss and {:.5f} in probability; a step takes "
                 "{:.1f} ms on {} and {:.1f} ms on the CPU",
                 bf16 ? "bf16" : "float32", loss, probability, train(device, bf16, timedSteps).msPerStep, device,
                 train("cpu", bf16, timedSteps).msPerStep);
    return std::max(loss, probability) < (bf16 ? 0.05 : 0.01);
}

} // namespace

} // namespace histolens

int main(int count, char** arguments)
try {
    const std::string device = count > 1 ? arguments[1] : "cuda";
    const bool inFloat32 = histolens::agrees(device, false);
    return histolens::agrees(device, true) && inFloat32 ? 0 : 1;
} catch (const std::exception& failure) {
    std::puts(failure.what());
    return 2;
}
