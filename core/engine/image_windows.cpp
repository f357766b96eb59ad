#include "core/engine/image_windows.h"

#include "core/base/error.h"
#include "core/engine/class_scores.h"
#include "core/engine/samples.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/job/parallel.h"

namespace histolens {

namespace {

Engine engineFor(const QStringList& paths, const Model& model, std::optional<double> mpp, Precision precision,
                 int threads, const JobControl& job)
{
    if (mpp && model.mpp == 0) {
        throw Error(model.path, "this model has no scale to bring the images to; give it with --model-mpp");
    }
    const int count = Engine::sampleCount(model, precision);
    const auto read = [&](std::size_t index) {
        try {
            return windowOf(readImage(paths[static_cast<qsizetype>(index)]), model, mpp);
        } catch (const Error&) {
            return Pixels(); // it is reported when its turn comes
        }
    };
    // Choosing a precision would take longer than running so few.
    if (precision == Precision::Auto && paths.size() <= qsizetype{2} * count && !model.scansInOnePass()) {
        return {model, Precision::Float32};
    }
    return {model, precision, pickSamples(paths.size(), count, threads, read), threads, job};
}

} // namespace

Pixels windowOf(const Pixels& image, const Model& model, std::optional<double> mpp)
{
    if (mpp || model.scansInOnePass()) {
        return centreWindow(image, mpp ? model.mpp / *mpp : 1, model.windowPx);
    }
    const cv::Size size(model.windowPx, model.windowPx);
    return image.size() == size ? image : resample(image, {{}, cv::Size2d(image.size())}, size);
}

cv::Mat1d scoreWindows(const Engine& engine, std::span<const Pixels> windows, int orientations,
                       const std::stop_token& stop)
{
    std::vector<Pixels> turned(windows.begin(), windows.end());
    cv::Mat1d total = probabilities(engine.logits(turned, stop));
    for (int orientation = 1; orientation < orientations && !windows.empty(); ++orientation) {
        // Two mirrorings in turn reach all eight.
        for (Pixels& window : turned) {
            const Pixels earlier = std::exchange(window, {});
            orientation % 2 == 0 ? cv::transpose(earlier, window) : cv::flip(earlier, window, 1);
        }
        total += probabilities(engine.logits(turned, stop));
    }
    return orientations > 1 && !windows.empty() ? cv::Mat1d(total / orientations) : total;
}

ImageRun::ImageRun(QStringList paths, const Model& model, std::optional<double> mpp, Precision precision, int threads,
                   const JobControl& job)
    : m_paths(std::move(paths)), m_mpp(mpp), m_threads(threads), m_job(job),
      m_engine(engineFor(m_paths, model, mpp, precision, threads, job))
{
}

QStringList ImageRun::forEachBatch(const QString& stage, const OnBatch& work) const
{
    const qsizetype size = std::clamp<qsizetype>(m_paths.size() / 4 / threadCount(m_threads), 1, 8);
    const std::size_t count = (m_paths.size() + size - 1) / size;
    std::vector<QString> errors(m_paths.size());
    parallelFor(count, m_threads, [&](std::size_t batch) {
        m_job.advance(stage, static_cast<double>(batch) / static_cast<double>(count));
        std::vector<qsizetype> positions;
        std::vector<Pixels> windows;
        const qsizetype first = static_cast<qsizetype>(batch) * size;
        for (qsizetype index = first; index < std::min(first + size, m_paths.size()); ++index) {
            try {
                windows.push_back(windowOf(readImage(m_paths[index]), m_engine.model(), m_mpp));
                positions.push_back(index);
            } catch (const Error& error) {
                errors[index] = messageOf(error);
            }
        }
        work(batch, positions, windows);
    });
    std::erase(errors, QString());
    if (std::ssize(errors) == m_paths.size()) {
        throw Error(errors.front());
    }
    return {errors.begin(), errors.end()};
}

} // namespace histolens
