#include "core/engine/vit_network.h"

#include <omp.h>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

using enum Convolution::Output;

/// How far beyond the samples' extremes, measured from their mean, values can still be stored.
constexpr float rangeHeadroom = 1.15F;
/// Channels that matter little to the next layer are stored this much more coarsely than a middling one. That evens
/// out its weights, which then lose less in rounding (after Xiao et al. 2023).
constexpr float evenness = 2;

Encoding encodingFor(const ChannelRanges& seen, const nn::FoldedConvolution& reader)
{
    const cv::Mat1f weights = cv::Mat1f(reader.filters.values).reshape(1, static_cast<int>(reader.bias.size()));
    std::vector<float> squares;
    cv::reduce(weights, squares, 0, cv::REDUCE_SUM2);
    Encoding encoding{.means = seen.means};
    std::vector<float> effects;
    for (std::size_t channel = 0; channel < squares.size(); ++channel) {
        encoding.units.push_back(rangeHeadroom * (seen.most[channel] - seen.least[channel]) / 255);
        effects.push_back(encoding.units.back() * std::sqrt(squares[channel]));
    }
    const auto middle = effects.begin() + std::ssize(effects) / 2;
    std::ranges::nth_element(effects, middle);
    for (std::size_t channel = 0; channel < squares.size(); ++channel) {
        encoding.units[channel] =
            std::max({encoding.units[channel], evenness * *middle / std::sqrt(squares[channel] + 1e-12F), 1e-12F});
        const float centre =
            std::lerp(seen.means[channel], std::midpoint(seen.least[channel], seen.most[channel]), rangeHeadroom);
        encoding.zeros.push_back(centre - 127.5F * encoding.units[channel]);
    }
    return encoding;
}

} // namespace

VitNetwork::VitNetwork(const nn::FoldedVit& folded, const Model& model, Precision precision,
                       const Calibration& calibration)
    : m_layout(std::get<nn::VitLayout>(model.layout)), m_pool(model.pool), m_precision(precision),
      m_patches(folded.patches, Precision::Float32, Real),
      m_firstTokens(cv::Mat1f(folded.tokens.values, true).reshape(1, static_cast<int>(folded.tokens.shape[0]))),
      m_normScale(cv::Mat1f(folded.normScale, true).reshape(1, 1)),
      m_normShift(cv::Mat1f(folded.normShift, true).reshape(1, 1))
{
    for (const auto& [qkv, projection, expansion, gate, contraction] : folded.blocks) {
        std::array<Encoding, WatchedCount> encodings;
        for (const auto& [output, reader] :
             {std::pair(FirstNorm, &qkv), {Mixed, &projection}, {SecondNorm, &expansion}, {Hidden, &contraction}}) {
            if (precision == Precision::Int8) {
                encodings.at(output) =
                    encodingFor(calibration.ranges(m_blocks.size() * WatchedCount + output), *reader);
            }
        }
        m_blocks.push_back({.encodings = encodings,
                            .qkv = {qkv, precision, Real, encodings[FirstNorm]},
                            .projection = {projection, precision, AddedToReal, encodings[Mixed]},
                            .expansion = {expansion, precision, gate ? Real : Gelu, encodings[SecondNorm]},
                            .contraction = {contraction, precision, AddedToReal, encodings[Hidden]}});
        if (const auto& own = gate) {
            m_blocks.back().gate.emplace(*own, precision, Silu, encodings[SecondNorm]);
        }
    }
}

/// The tokens stay in buffer 0. Layers read from 1 and write to 2, and 3 holds attention weights or gates.
Plan VitNetwork::plan(const Features& patches)
{
    Plan plan;
    const Features embedded = plan.add(m_patches.prepare(patches, 2));
    const Features x{.size = {m_firstTokens.rows, 1}, .channels = m_firstTokens.cols};
    plan.add({.output = x, .run = [=, this](RunMemory& memory) {
                  m_firstTokens.copyTo(memory.rowsOf(x));
                  memory.rowsOf(x).rowRange(x.size.width - patches.size.width, x.size.width) += memory.rowsOf(embedded);
              }});
    const double epsilon = m_layout.settings.epsilon;
    for (Block& block : m_blocks) {
        const auto normalised = [&](Watched which) {
            return plan.addWatched(normStep(x, 1, epsilon, m_precision, block.encodings.at(which)));
        };
        const auto encoded = [&](const Features& real, Watched which) {
            return plan.addWatched(encodeStep(real, 1, m_precision, block.encodings.at(which)));
        };
        const Features qkv = plan.add(block.qkv.prepare(normalised(FirstNorm), 2));
        const Features weights = plan.addWatched(attentionStep(qkv, 3, static_cast<int>(m_layout.settings.heads)));
        plan.add(block.projection.prepare(encoded(plan.add(mixStep(qkv, weights, 4)), Mixed), x.buffer));

        const Features second = normalised(SecondNorm);
        const Features hidden = plan.add(block.expansion.prepare(second, 2));
        if (block.gate) {
            plan.add(multiplyStep(hidden, plan.add(block.gate->prepare(second, 3))));
        }
        plan.add(block.contraction.prepare(encoded(hidden, Hidden), x.buffer));
    }
    return plan;
}

cv::Mat1f VitNetwork::tokensOf(const Pixels& window, const Watcher& watcher, int threads)
{
    const int side = static_cast<int>(m_layout.patchPx);
    const int grid = window.cols / side;
    const auto fill = [&](const cv::Mat& rows) {
        cv::Mat colours;
        cv::cvtColor(window, colours, cv::COLOR_BGRA2RGB);
        for (int patch = 0; patch < rows.rows; ++patch) {
            colours({patch % grid * side, patch / grid * side, side, side})
                .convertTo(rows.row(patch).reshape(3, side), CV_32F);
        }
    };
    return m_runner
        .run({.buffer = 1, .size = {grid * grid, 1}, .channels = std::int64_t{3} * side * side}, fill, watcher, threads)
        .first;
}

void VitNetwork::normalise(cv::Mat1f& tokens) const
{
    for (int index = 0; index < tokens.rows; ++index) {
        cv::Mat token = tokens.row(index);
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(token, mean, deviation);
        const double factor = 1 / std::sqrt(deviation[0] * deviation[0] + m_layout.settings.epsilon);
        token.convertTo(token, CV_32F, factor, -mean[0] * factor);
        cv::add(token.mul(m_normScale), m_normShift, token);
    }
}

cv::Mat1f VitNetwork::run(std::span<const Pixels> windows, const Watcher& watcher)
{
    cv::Mat1f features;
    for (const Pixels& window : windows) {
        cv::Mat1f tokens = tokensOf(window, watcher);
        if (!m_layout.normalisesAfterPooling) {
            normalise(tokens);
        }
        cv::Mat1f pooled(2, tokens.cols);
        tokens.row(0).copyTo(pooled.row(0));
        cv::reduce(tokens.rowRange(1 + static_cast<int>(m_layout.registers), tokens.rows), pooled.row(1), 0,
                   cv::REDUCE_AVG);
        if (m_layout.normalisesAfterPooling) {
            normalise(pooled);
        }
        features.push_back(m_pool == nn::Pool::Both ? pooled.reshape(1, 1)
                                                    : cv::Mat(pooled.row(m_pool == nn::Pool::Mean ? 1 : 0)));
    }
    return features;
}

std::vector<cv::Mat1f> VitNetwork::attention(const Pixels& window)
{
    std::vector<cv::Mat1f> layers;
    const auto keep = [&](std::size_t output, const cv::Mat1f& rows) {
        if (output % WatchedCount == Attention) {
            layers.push_back(rows.clone());
        }
    };
    tokensOf(window, keep, omp_get_max_threads());
    return layers;
}

NetworkMaker vitMaker(const Model& model)
{
    return [model, folded = nn::fold(std::get<nn::VitLayout>(model.layout), *model.weights, model.normalisation,
                                     model.windowPx)](Precision precision, const Calibration& calibration) {
        return std::make_unique<VitNetwork>(folded, model, precision, calibration);
    };
}

} // namespace histolens
