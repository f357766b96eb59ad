#include "core/engine/engine.h"

#include "core/base/error.h"
#include "core/engine/class_scores.h"
#include "core/engine/invariant_network.h"
#include "core/engine/vit_network.h"
#include "core/job/parallel.h"
#include "core/nn/script_network.h"
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

// Results may differ from float32 by this much before the next precision is tried.
constexpr double meanTolerance = 0.01;
constexpr double worstTolerance = 0.1;
constexpr double leastCosine = 0.993;
/// Of what tells the samples apart. Features with much in common have a high cosine whatever is lost.
constexpr double mostNoise = 0.3;

/// A window is run again in float32 if more than this share of any layer's values was clipped.
constexpr double mostClipped = 0.004;
/// A ViT's norms bound its values, so clipping harms it less than the coarser steps of a wider range.
constexpr double mostClippedInVit = 0.02;

/// After a ReLU, zero is no sign of clipping.
std::size_t countClipped(std::span<const uchar> bytes, bool isSigned, bool hasFloor)
{
    const uchar top = isSigned ? 127 : 255;
    const uchar bottom = isSigned || hasFloor ? top + 1 : top;
    std::size_t total = 0;
    for (std::size_t first = 0; first < bytes.size(); first += 240) {
        uchar count = 0; // so that the processor counts many bytes at a time
        for (const uchar byte : bytes.subspan(first, std::min<std::size_t>(240, bytes.size() - first))) {
            count += static_cast<uchar>(byte == top) | static_cast<uchar>(byte == bottom);
        }
        total += count;
    }
    return total;
}

class ProgramNetwork : public WindowNetwork {
public:
    explicit ProgramNetwork(const Model& model)
        : m_program(QByteArrayView(model.script), model.normalisation, model.windowPx), m_classes(model.classes.size())
    {
    }

    int batch() const override { return 8; }

    cv::Mat1f run(std::span<const Pixels> windows, const Watcher& /*watcher*/) override
    {
        setMathThreads(1);
        cv::Mat3b colours;
        cv::Mat all;
        cv::vconcat(std::vector<cv::Mat>(windows.begin(), windows.end()), all);
        cv::cvtColor(all, colours, cv::COLOR_BGRA2RGB);
        const nn::Array logits = m_program.logits({colours.datastart, colours.dataend});
        if (logits.shape[1] != m_classes) {
            throw std::invalid_argument(std::format("it gives {} outputs for {} classes", logits.shape[1], m_classes));
        }
        return cv::Mat1f(logits.values, true).reshape(1, static_cast<int>(windows.size()));
    }

private:
    nn::ScriptNetwork m_program;
    qsizetype m_classes;
};

template <typename Work>
auto naming(const Model& model, const Work& work)
{
    try {
        return work();
    } catch (const std::invalid_argument& mismatch) {
        throw Error(model.path, messageOf(mismatch));
    }
}

NetworkMaker makerFor(const Model& model)
{
    if (model.scansInOnePass()) {
        return invariantMaker(model);
    }
    return model.vit() != nullptr ? vitMaker(model) : resNetMaker(model);
}

cv::Mat1f runSamples(WindowNetwork& network, std::span<const Pixels> samples, const Watcher& watcher, int threads,
                     const JobControl& job)
{
    const auto batches = samples | std::views::chunk(network.batch());
    std::vector<cv::Mat> rows(batches.size());
    parallelFor(rows.size(), threads, [&](std::size_t index) {
        job.advance("Choosing a precision", 0);
        rows[index] = network.run(batches[static_cast<std::ptrdiff_t>(index)], watcher);
    });
    cv::Mat all;
    cv::vconcat(rows, all);
    return all;
}

} // namespace

Engine::Engine(Model model, Precision requested, std::span<const Pixels> samples, int threads, const JobControl& job)
    : m_model(std::move(model))
{
    if (requested == Precision::Bf16 && !hasFastBf16()) {
        throw Error("this processor has no bf16 instructions; use --precision auto");
    }
    if (m_model.isProgram() && (requested == Precision::Bf16 || requested == Precision::Int8)) {
        throw Error(m_model.path, "a TorchScript model runs only in float32");
    }
    naming(m_model, [&] {
        if (m_model.isProgram()) {
            m_network = std::make_shared<ProgramNetwork>(m_model);
        } else {
            choose(requested, samples, threads, job);
        }
    });
}

int Engine::sampleCount(const Model& model, Precision requested)
{
    if (model.isProgram() || requested == Precision::Float32 || requested == Precision::Bf16) {
        return 0;
    }
    return model.vit() != nullptr ? 8 : std::clamp(300'000 / (model.windowPx * model.windowPx), 12, 32);
}

void Engine::choose(Precision requested, std::span<const Pixels> samples, int threads, const JobControl& job)
{
    const NetworkMaker make = makerFor(m_model);
    Calibration calibration;
    if (requested == Precision::Bf16 || (requested == Precision::Int8 && m_model.scansInOnePass())) {
        m_network = make(m_precision = requested, calibration);
        return;
    }
    m_network = make(Precision::Float32, calibration);
    if (requested == Precision::Float32 || samples.empty()) {
        return;
    }
    const cv::Mat1f exact = runSamples(*m_network, samples, calibration.watcher(), threads, job);
    for (const Precision precision : {Precision::Int8, Precision::Bf16}) {
        if (precision == Precision::Int8 || hasFastBf16()) {
            std::shared_ptr<WindowNetwork> fast = make(precision, calibration);
            if (precision == requested || agree(runSamples(*fast, samples, {}, threads, job), exact)) {
                m_exact = precision == Precision::Int8 && m_model.hasFeatures() ? m_network : nullptr;
                m_network = std::move(fast);
                m_precision = precision;
                return;
            }
        }
    }
}

bool Engine::agree(const cv::Mat1f& outputs, const cv::Mat1f& exact) const
{
    if (m_model.classes.isEmpty()) {
        double cosines = 0;
        for (int row = 0; row < exact.rows; ++row) {
            cosines += outputs.row(row).dot(exact.row(row)) / (cv::norm(outputs.row(row)) * cv::norm(exact.row(row)));
        }
        cv::Mat1f mean;
        cv::reduce(exact, mean, 0, cv::REDUCE_AVG);
        return cosines >= leastCosine * exact.rows &&
               cv::norm(outputs, exact) <= mostNoise * cv::norm(exact, cv::repeat(mean, exact.rows, 1));
    }
    const auto scoresOf = [&](const cv::Mat1f& rows) { return probabilities(applyHead(m_model, rows)); };
    cv::Mat worst;
    cv::reduce(cv::abs(scoresOf(outputs) - scoresOf(exact)), worst, 1, cv::REDUCE_MAX);
    return cv::mean(worst)[0] <= meanTolerance && cv::norm(worst, cv::NORM_INF) <= worstTolerance;
}

cv::Mat1f Engine::run(std::span<const Pixels> windows) const
{
    if (!m_exact) {
        return m_network->run(windows, {});
    }
    // What is rare on a slide, as tumour may be, is not among the samples, and clipping it would hide it.
    std::vector<bool> overflows(windows.size());
    const bool isVit = m_model.vit() != nullptr;
    const double most = isVit ? mostClippedInVit : mostClipped;
    cv::Mat1f rows = m_network->run(windows, [&](std::size_t, const cv::Mat& values) {
        const std::size_t each = values.total() / windows.size();
        for (std::size_t index = 0; values.elemSize() == 1 && index < windows.size(); ++index) {
            const std::size_t clipped =
                countClipped({values.data + index * each, each}, values.depth() == CV_8S, isVit);
            overflows[index] = overflows[index] || static_cast<double>(clipped) > most * static_cast<double>(each);
        }
    });
    for (int index = 0; index < rows.rows; ++index) {
        if (overflows[index]) {
            m_exact->run(windows.subspan(index, 1), {}).copyTo(rows.row(index));
        }
    }
    return rows;
}

cv::Mat1f Engine::features(std::span<const Pixels> windows, const std::stop_token& stop) const
{
    cv::Mat1f rows;
    while (!windows.empty()) {
        throwIfCancelled(stop);
        // The network prepares itself for each size of batch, so the rest goes in powers of two.
        const std::size_t count = std::min<std::size_t>(m_network->batch(), std::bit_floor(windows.size()));
        rows.push_back(naming(m_model, [&] { return run(windows.first(count)); }));
        windows = windows.subspan(count);
    }
    if (!cv::checkRange(rows)) {
        throw Error(m_model.path, "the model gives values that are not finite numbers");
    }
    return rows;
}

cv::Mat1f Engine::logits(std::span<const Pixels> windows, const std::stop_token& stop) const
{
    return applyHead(m_model, features(windows, stop));
}

cv::Mat Engine::onePass(const Pixels& image) const
{
    return dynamic_cast<InvariantNetwork&>(*m_network).onePass(image);
}

std::vector<cv::Mat1f> Engine::attention(const Pixels& window) const
{
    return dynamic_cast<VitNetwork&>(*m_network).attention(window);
}

} // namespace histolens
