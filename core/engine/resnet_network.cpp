#include "core/engine/onednn_layers.h"
#include "core/engine/window_network.h"
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

using enum Convolution::Output;

/// Room for values above any that the samples gave.
constexpr float headroom = 1.3F;
/// A channel that was quiet in the samples may be loud elsewhere, so it gets this share of the layer's usual range.
constexpr float leastShare = 0.7F;

std::vector<float> unitsFor(std::vector<float> peaks)
{
    const float least = std::max(leastShare * static_cast<float>(cv::mean(peaks)[0]), 1e-6F);
    for (float& peak : peaks) {
        peak = std::max(peak, least) * headroom / 255;
    }
    return peaks;
}

/// The encodings of the watched outputs: the stem's, then for each block its shortcut's and those of its path.
/// Outputs that are added to each other share their units.
std::vector<Encoding> encodingsFor(const nn::FoldedResNet& folded, const Calibration& calibration)
{
    std::vector<std::vector<std::size_t>> sums{{0}};
    std::vector<std::vector<std::size_t>> groups;
    std::size_t count = 1;
    for (const auto& [path, shortcut] : folded.blocks) {
        if (shortcut) {
            sums.push_back({count++});
        }
        for (std::size_t layer = 1; layer < path.size(); ++layer) {
            groups.push_back({count++});
        }
        sums.back().push_back(count++);
    }
    groups.append_range(sums);

    std::vector<Encoding> encodings(count);
    for (const auto& group : groups) {
        std::vector<float> peaks;
        for (const std::size_t output : group) {
            const auto [least, most, means] = calibration.ranges(output);
            peaks.resize(most.size());
            for (std::size_t channel = 0; channel < peaks.size(); ++channel) {
                peaks[channel] = std::max({peaks[channel], most[channel], -least[channel]});
            }
            encodings[output].means = means;
        }
        for (const std::size_t output : group) {
            encodings[output].units = unitsFor(peaks);
        }
    }
    return encodings;
}

class ResNetNetwork : public WindowNetwork {
public:
    ResNetNetwork(const nn::FoldedResNet& folded, const Model& model, Precision precision,
                  const Calibration& calibration)
        : m_precision(precision), m_windowPx(model.windowPx),
          m_border(cv::Scalar(model.normalisation.mean[0], model.normalisation.mean[1], model.normalisation.mean[2]) *
                   255)
    {
        const auto encodings =
            precision == Precision::Int8 ? encodingsFor(folded, calibration) : std::vector<Encoding>();
        const auto next = [&, index = std::size_t{0}] mutable {
            return encodings.empty() ? Encoding() : encodings[index++];
        };
        build(folded, next);
    }

    /// Enough pixels that the late layers, whose images are tiny, use their weights many times.
    int batch() const override { return std::clamp(80'000 / (m_windowPx * m_windowPx), 1, 8); }

    cv::Mat1f run(std::span<const Pixels> windows, const Watcher& watcher) override
    {
        constexpr int border = nn::FoldedResNet::borderPx;
        const int side = m_windowPx + 2 * border;
        const Features input{.size = {side, side},
                             .channels = 3,
                             .type = m_precision == Precision::Int8 ? DataType::u8 : DataType::f32,
                             .count = static_cast<int>(windows.size())};
        const auto fill = [&](const cv::Mat& rows) {
            cv::Mat colours;
            for (int index = 0; index < input.count; ++index) {
                cv::cvtColor(windows[index], colours, cv::COLOR_BGRA2RGB);
                colours.convertTo(colours, rows.depth());
                cv::copyMakeBorder(colours,
                                   rows.rowRange(index * side * side, (index + 1) * side * side).reshape(3, side),
                                   border, border, border, border, cv::BORDER_CONSTANT, m_border);
            }
        };
        const auto [rows, output] = m_runner.run(input, fill, watcher);
        cv::Mat1f features(input.count, rows.cols);
        for (int index = 0, area = output.size.area(); index < input.count; ++index) {
            cv::reduce(rows.rowRange(index * area, (index + 1) * area), features.row(index), 0, cv::REDUCE_AVG);
            if (!m_outputUnits.empty()) {
                cv::multiply(features.row(index), cv::Mat1f(m_outputUnits).reshape(1, 1), features.row(index));
            }
        }
        return features;
    }

private:
    struct Block {
        std::vector<Convolution> path;
        std::optional<Convolution> shortcut;
    };

    void build(const nn::FoldedResNet& folded, const std::function<Encoding()>& next)
    {
        const cv::Vec3f mean(cv::Vec3d(m_border.val));
        Encoding input = next();
        m_stem = std::make_unique<Convolution>(folded.stem, m_precision, Rectified,
                                               Encoding{.units = {1, 1, 1}, .means = {mean[0], mean[1], mean[2]}},
                                               input.units);
        input.means.clear(); // they were taken before the pooling
        for (const auto& [path, shortcut] : folded.blocks) {
            Block& block = m_blocks.emplace_back();
            if (shortcut) {
                block.shortcut.emplace(*shortcut, m_precision, Signed, input, next().units);
            }
            const auto adding = shortcut ? AddedToSigned : AddedToRectified;
            for (const nn::FoldedConvolution& layer : path) {
                const Encoding output = next();
                block.path.emplace_back(layer, m_precision, &layer == &path.back() ? adding : Rectified, input,
                                        output.units);
                input = output;
            }
        }
        m_outputUnits = input.units;
    }

    /// The sums stay in buffers 0 and 1, and the paths use 2 and 3.
    Plan plan(Features x)
    {
        Plan plan;
        if (m_precision == Precision::Bf16) {
            x = plan.add(convertStep(x, 1, DataType::bf16));
        }
        x = plan.add(maxPoolStep(plan.addWatched(m_stem->prepare(x, 2)), 0));
        for (auto& [path, shortcut] : m_blocks) {
            const int sum = shortcut ? plan.addWatched(shortcut->prepare(x, 1 - x.buffer)).buffer : x.buffer;
            for (int buffer = 2; Convolution& layer : path) {
                x = plan.addWatched(layer.prepare(x, &layer == &path.back() ? sum : buffer++));
            }
        }
        plan.add(convertStep(x, 2, DataType::f32));
        return plan;
    }

    Precision m_precision;
    int m_windowPx;
    cv::Scalar m_border;
    std::unique_ptr<Convolution> m_stem;
    std::vector<Block> m_blocks;
    std::vector<float> m_outputUnits;
    Runner m_runner{[this](const Features& input) { return plan(input); }};
};

} // namespace

NetworkMaker resNetMaker(const Model& model)
{
    return [model, folded = nn::fold(std::get<nn::ResNetLayout>(model.layout), *model.weights, model.normalisation)](
               Precision precision, const Calibration& calibration) {
        return std::make_unique<ResNetNetwork>(folded, model, precision, calibration);
    };
}

} // namespace histolens
