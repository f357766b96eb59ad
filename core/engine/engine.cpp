#include "core/engine/engine.h"

#include "core/base/error.h"
#include "core/base/logit.h"
#include "core/engine/onednn_layers.h"
#include "core/job/parallel.h"

#include <mutex>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

using enum Convolution::Output;

/// How far above its mean, in standard deviations, an int8 activation reaches before it is clipped.
constexpr float int8Reach = 8;

// Scores may differ from float32 by this much before the next precision is tried.
constexpr double meanTolerance = 0.01;
constexpr double worstTolerance = 0.1;

/// The value of one int8 step in each channel of a sum of outputs.
std::vector<float> int8Units(std::initializer_list<const nn::FoldedConvolution*> terms)
{
    std::vector<float> units((*terms.begin())->bias.size());
    for (std::size_t channel = 0; channel < units.size(); ++channel) {
        float mean = 0;
        float deviation = 0;
        for (const nn::FoldedConvolution* term : terms) {
            mean += term->outputMean[channel];
            deviation = std::hypot(deviation, term->outputDeviation[channel]);
        }
        units[channel] = std::max(std::max(mean, 0.F) + int8Reach * deviation, 1e-6F) / 255;
    }
    return units;
}

nn::FoldedNetwork foldModel(const Model& model)
{
    try {
        return nn::fold(model.layout, model.weights, model.normalisation);
    } catch (const std::invalid_argument& mismatch) {
        throw Error(model.path, messageOf(mismatch));
    }
}

std::vector<float> scoresOf(const Engine& engine, std::span<const Pixels> samples)
{
    std::vector<float> scores;
    for (const Pixels& sample : samples) {
        const cv::Mat1f logits = tumourLogits(engine.logits(sample));
        std::ranges::transform(logits, std::back_inserter(scores), scoreOf);
    }
    return scores;
}

bool agree(const std::vector<float>& scores, const std::vector<float>& exact)
{
    return cv::norm(scores, exact, cv::NORM_L1) <= meanTolerance * static_cast<double>(exact.size()) &&
           cv::norm(scores, exact, cv::NORM_INF) <= worstTolerance;
}

} // namespace

class Engine::Network {
public:
    Network(const nn::FoldedNetwork& folded, Precision precision) : m_precision(precision)
    {
        std::vector<float> units(3, 1);
        for (const nn::FoldedConvolution& layer : folded.stem) {
            const auto outputUnits = int8Units({&layer});
            m_stem.emplace_back(layer, precision, Rectified, units, outputUnits);
            units = outputUnits;
        }
        for (const auto& [first, second, shortcut] : folded.blocks) {
            const auto middleUnits = int8Units({&first});
            const auto outputUnits = int8Units({&second, &shortcut});
            m_blocks.push_back({.first = {first, precision, Rectified, units, middleUnits},
                                .second = {second, precision, AddedRectified, middleUnits, outputUnits},
                                .shortcut = {shortcut, precision, Signed, units, outputUnits}});
            units = outputUnits;
        }
        m_head = std::make_unique<Convolution>(folded.head, precision, Logits, units,
                                               std::vector<float>(folded.head.bias.size(), 1));
    }

    Precision precision() const { return m_precision; }

    cv::Mat run(const Pixels& image)
    {
        setMathThreads(1); // callers run one image on each core
        std::unique_lock lock(m_mutex);
        std::vector<Step>& steps = m_plans[{image.cols, image.rows}];
        if (steps.empty()) {
            steps = plan(image.size());
        }
        RunMemory memory;
        if (!m_spareMemory.empty()) {
            memory = std::move(m_spareMemory.back());
            m_spareMemory.pop_back();
        }
        lock.unlock();

        const auto asMat = [&](const Features& features, int depth) {
            const int type = CV_MAKETYPE(depth, static_cast<int>(features.channels));
            return cv::Mat(features.size, type, memory[features].get_data_handle());
        };
        cv::cvtColor(image, asMat(input(image.size()), CV_8U), cv::COLOR_BGRA2RGB);
        for (const Step& step : steps) {
            step.run(memory);
        }
        constexpr int side = nn::InvariantLayout::featureSide;
        cv::Mat means;
        cv::blur(asMat(steps.back().output, CV_32F), means, {side, side}, {0, 0});

        lock.lock();
        m_spareMemory.push_back(std::move(memory));
        return means(cv::Rect(0, 0, means.cols - side + 1, means.rows - side + 1));
    }

private:
    struct Block {
        Convolution first, second, shortcut;
    };

    static Features input(cv::Size size) { return {.buffer = 0, .size = size, .channels = 3, .type = DataType::u8}; }

    /// Three buffers take turns, which keeps a run within the processor's cache for longer.
    std::vector<Step> plan(cv::Size size)
    {
        std::vector<Step> steps;
        const auto add = [&](Step step) { return steps.emplace_back(std::move(step)).output; };
        const auto after = [](const Features& features, int turns = 1) { return (features.buffer + turns) % 3; };
        Features x = input(size);
        if (m_precision != Precision::Int8) {
            x = add(convertStep(x, after(x), activationType(m_precision)));
        }
        for (Convolution& layer : m_stem) {
            x = add(layer.prepare(x, after(x)));
        }
        for (auto& [first, second, shortcut] : m_blocks) {
            x = add(halveStep(x, after(x)));
            const Features sum = add(shortcut.prepare(add(cropStep(x, after(x), 2)), after(x, 2)));
            x = add(second.prepare(add(first.prepare(x, after(x))), sum.buffer));
        }
        add(m_head->prepare(x, after(x)));
        return steps;
    }

    Precision m_precision;
    std::vector<Convolution> m_stem;
    std::vector<Block> m_blocks;
    std::unique_ptr<Convolution> m_head;

    std::mutex m_mutex;
    std::map<std::pair<int, int>, std::vector<Step>> m_plans;
    std::vector<RunMemory> m_spareMemory;
};

Engine::Engine(const Model& model, Precision precision)
{
    if (precision == Precision::Bf16 && !hasFastBf16()) {
        throw Error("this processor has no bf16 instructions; use --precision auto");
    }
    m_network = std::make_unique<Network>(foldModel(model), precision);
}

Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

Engine Engine::choose(const Model& model, Precision requested, std::span<const Pixels> samples)
{
    if (requested != Precision::Auto) {
        return {model, requested};
    }
    Engine exact(model, Precision::Float32);
    const std::vector<float> exactScores = scoresOf(exact, samples);
    for (const Precision precision : {Precision::Int8, Precision::Bf16}) {
        if (!samples.empty() && (precision == Precision::Int8 || hasFastBf16())) {
            if (Engine fast(model, precision); agree(scoresOf(fast, samples), exactScores)) {
                return fast;
            }
        }
    }
    return exact;
}

Precision Engine::precision() const
{
    return m_network->precision();
}

cv::Mat Engine::logits(const Pixels& image) const
{
    return m_network->run(image);
}

cv::Mat1f tumourLogits(const cv::Mat& logits)
{
    const int others = logits.channels() - 1;
    cv::Mat1f odds(logits.size());
    for (int y = 0; y < odds.rows; ++y) {
        for (int x = 0; x < odds.cols; ++x) {
            const auto* window = logits.ptr<float>(y, x);
            const float peak = *std::max_element(window, window + others);
            float sum = 0;
            std::for_each_n(window, others, [&](float logit) { sum += std::exp(logit - peak); });
            odds(y, x) = window[others] - peak - std::log(sum);
        }
    }
    return odds;
}

} // namespace histolens
