#include "core/engine/invariant_network.h"

#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

using enum Convolution::Output;

/// How far above its mean, in standard deviations, an int8 activation reaches before it is clipped.
constexpr float int8Reach = 8;

/// How the rectified sum of some outputs is stored. Training's statistics serve, so no samples are needed.
Encoding encodingOf(std::initializer_list<const nn::FoldedConvolution*> terms)
{
    Encoding encoding;
    for (std::size_t channel = 0; channel < (*terms.begin())->bias.size(); ++channel) {
        float mean = 0;
        float deviation = 0;
        for (const nn::FoldedConvolution* term : terms) {
            mean += term->outputMean[channel];
            deviation = std::hypot(deviation, term->outputDeviation[channel]);
        }
        encoding.units.push_back(std::max(std::max(mean, 0.F) + int8Reach * deviation, 1e-6F) / 255);
    }
    return encoding;
}

} // namespace

InvariantNetwork::InvariantNetwork(const nn::FoldedInvariantNet& folded, Precision precision) : m_precision(precision)
{
    Encoding input{.units = {1, 1, 1}};
    for (const nn::FoldedConvolution& layer : folded.stem) {
        const Encoding output = encodingOf({&layer});
        m_stem.emplace_back(layer, precision, Rectified, input, output.units);
        input = output;
    }
    for (const auto& [first, second, shortcut] : folded.blocks) {
        const Encoding middle = encodingOf({&first});
        const Encoding output = encodingOf({&second, &shortcut});
        m_blocks.push_back({.first = {first, precision, Rectified, input, middle.units},
                            .second = {second, precision, AddedToSigned, middle, output.units},
                            .shortcut = {shortcut, precision, Signed, input, output.units}});
        input = output;
    }
    m_head = std::make_unique<Convolution>(folded.head, precision, Real, input);
}

cv::Mat InvariantNetwork::onePass(const Pixels& image)
{
    const auto [rows, output] =
        m_runner.run({.size = image.size(), .channels = 3, .type = DataType::u8}, [&](const cv::Mat& input) {
            cv::cvtColor(image, input.reshape(3, image.rows), cv::COLOR_BGRA2RGB);
        });
    constexpr int side = nn::InvariantLayout::featureSide;
    cv::Mat means;
    cv::blur(rows.reshape(rows.cols, output.size.height), means, {side, side}, {0, 0});
    return means(cv::Rect(0, 0, means.cols - side + 1, means.rows - side + 1));
}

cv::Mat1f InvariantNetwork::run(std::span<const Pixels> windows, const Watcher& /*watcher*/)
{
    cv::Mat1f logits;
    for (const Pixels& image : windows) {
        const cv::Mat all = onePass(image).clone();
        logits.push_back(all.reshape(1, static_cast<int>(all.total())));
    }
    return logits;
}

/// Three buffers take turns, which keeps a run within the processor's cache for longer.
Plan InvariantNetwork::plan(Features x)
{
    Plan plan;
    const auto after = [](const Features& features, int turns = 1) { return (features.buffer + turns) % 3; };
    if (m_precision != Precision::Int8) {
        x = plan.add(convertStep(x, after(x), activationType(m_precision)));
    }
    for (Convolution& layer : m_stem) {
        x = plan.add(layer.prepare(x, after(x)));
    }
    for (auto& [first, second, shortcut] : m_blocks) {
        x = plan.add(halveStep(x, after(x)));
        const Features sum = plan.add(shortcut.prepare(plan.add(cropStep(x, after(x), 2)), after(x, 2)));
        x = plan.add(second.prepare(plan.add(first.prepare(x, after(x))), sum.buffer));
    }
    plan.add(m_head->prepare(x, after(x)));
    return plan;
}

NetworkMaker invariantMaker(const Model& model)
{
    return
        [folded = nn::fold(std::get<nn::InvariantLayout>(model.layout), *model.weights, model.normalisation)](
            Precision precision, const Calibration&) { return std::make_unique<InvariantNetwork>(folded, precision); };
}

} // namespace histolens
