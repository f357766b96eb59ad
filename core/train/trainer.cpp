#include "core/train/trainer.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/job/parallel.h"
#include "core/train/checkpoint.h"
#include <QFile>
#include <future>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

constexpr int previewCount = 6;
constexpr double previewSeconds = 2;
constexpr double leastCheckpointSeconds = 15;

QImage previewImage(const nn::Array& windows)
{
    constexpr int gap = 4;
    const auto [rows, columns, side] = std::tuple<int, int, int>(windows.shape[0], windows.shape[1], windows.shape[2]);
    const cv::Mat all = cv::Mat(windows.values).reshape(3, rows * columns * side);
    QImage image(columns * (side + gap) - gap, rows * (side + gap) - gap, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    cv::Mat bytes;
    for (int index = 0; index < rows * columns; ++index) {
        all.rowRange(index * side, (index + 1) * side).convertTo(bytes, CV_8U, 255);
        cv::cvtColor(bytes,
                     viewAsPixels(image)({index % columns * (side + gap), index / columns * (side + gap), side, side}),
                     cv::COLOR_RGB2BGRA);
    }
    return image;
}

class Run {
public:
    Run(const Course& course, const RunOptions& options, const JobControl& job, const TrainingHooks& hooks)
        : m_course(course), m_options(options), m_job(job), m_hooks(hooks), m_signature(course.signature)
    {
        m_signature["steps"] = options.steps;
        m_signature["batch"] = options.batch;
        m_signature["seed"] = QString::number(options.seed);
        m_signature["rate"] = options.rate.value_or(0);
    }

    void resume()
    {
        const QString path = m_options.checkpointPath();
        const Checkpoint checkpoint = readCheckpoint(path);
        for (const QString& key : m_signature.keys()) {
            if (checkpoint.signature[key] != m_signature[key]) {
                throw Error(path, "it is of a run that differs in its " + key +
                                      "; repeat that command, or delete the file to start afresh");
            }
        }
        try {
            m_course.learner.restore(checkpoint.state);
        } catch (const std::invalid_argument& mismatch) {
            throw Error(path, messageOf(mismatch));
        }
        m_step = std::clamp(checkpoint.step, 0, m_options.steps);
        m_course.memory = checkpoint.memory;
        m_hooks.note(QString("Resuming after step %1.").arg(m_step));
        std::ranges::for_each(checkpoint.history, [this](const TrainingPoint& point) { report(point); });
    }

    void finish()
    {
        const int between = std::clamp(m_options.steps / 16, 50, 1000);
        while (m_step < m_options.steps) {
            trainUpTo(std::min((m_step / between + 1) * between, m_options.steps));
        }
        QFile::remove(m_options.checkpointPath());
    }

private:
    void trainUpTo(int milestone)
    {
        // Batches are made ahead, but never across a milestone, which may change how they are drawn.
        const auto ahead = [&](int step) { return std::async(std::launch::async, m_course.batchFor, step); };
        const int pointSteps = std::max(1, m_options.steps / 400);
        for (std::future<nn::Batch> next = ahead(m_step); m_step < milestone;) {
            keepUp();
            const nn::Batch batch = next.get();
            if (m_step + 1 < milestone) {
                next = ahead(m_step + 1);
            }
            learn(batch);
            if (m_step == milestone) {
                addPoint(true, m_course.atMilestone(m_step));
            } else if (m_step % pointSteps == 0) {
                addPoint(false, {});
            }
        }
        // So that a short run has checkpoints too.
        m_nextCheckpoint = std::min(m_nextCheckpoint, m_lastCheckpoint + m_checkpointSpacing);
    }

    /// Between steps: a checkpoint if one is due, and the way out.
    void keepUp()
    {
        const bool stops = m_job.stop.stop_requested();
        if (const double start = steadySeconds(); stops || start >= m_nextCheckpoint) {
            writeCheckpoint(m_options.checkpointPath(), {.step = m_step,
                                                         .signature = m_signature,
                                                         .memory = m_course.memory,
                                                         .history = m_history,
                                                         .state = m_course.learner.state()});
            m_lastCheckpoint = steadySeconds();
            m_checkpointSpacing = 30 * (m_lastCheckpoint - start);
            m_nextCheckpoint = m_lastCheckpoint + std::max(leastCheckpointSeconds, m_checkpointSpacing);
        }
        if (stops) {
            throw Cancelled();
        }
        if (m_job.onProgress) {
            m_job.onProgress({.stage = "Training", .fraction = static_cast<double>(m_step) / m_options.steps});
        }
    }

    void learn(const nn::Batch& batch)
    {
        if (m_hooks.onPreview && steadySeconds() >= m_nextPreview) {
            m_hooks.onPreview(previewImage(m_course.learner.preview(batch, m_step, previewCount)));
            m_nextPreview = steadySeconds() + previewSeconds;
        }
        const nn::Losses losses = m_course.learner.learn(batch, m_step++);
        // Healthy losses are below 20, and one that has run away does not always reach infinity.
        constexpr double runaway = 1e4;
        if (!(losses.main + losses.contrastive.value_or(0) < runaway)) {
            QFile::remove(m_options.checkpointPath());
            throw Error(QString("training diverged at step %1, where the loss is %2; try a lower --rate")
                            .arg(m_step)
                            .arg(losses.main + losses.contrastive.value_or(0)));
        }
        m_recent.push_back(losses);
    }

    void addPoint(bool isMilestone, std::optional<double> validationAuc)
    {
        TrainingPoint point{.step = m_step, .isMilestone = isMilestone, .validationAuc = validationAuc};
        const auto count = static_cast<double>(m_recent.size());
        for (const auto& [main, contrastive] : std::exchange(m_recent, {})) {
            point.losses.main += main / count;
            point.losses.contrastive =
                contrastive.transform([&](double loss) { return point.losses.contrastive.value_or(0) + loss / count; });
        }
        report(point);
    }

    void report(const TrainingPoint& point)
    {
        m_history.push_back(point);
        if (m_hooks.onPoint) {
            m_hooks.onPoint(point);
        }
    }

    const Course& m_course;
    const RunOptions& m_options;
    const JobControl& m_job;
    const TrainingHooks& m_hooks;
    QJsonObject m_signature;
    int m_step = 0;
    std::vector<nn::Losses> m_recent;
    std::vector<TrainingPoint> m_history;
    double m_nextPreview = 0;
    double m_lastCheckpoint = steadySeconds();
    double m_checkpointSpacing = 0;
    double m_nextCheckpoint = m_lastCheckpoint + leastCheckpointSeconds;
};

} // namespace

nn::Compute RunOptions::compute() const
{
    const bool usesCuda = device != Device::Cpu && nn::hasCuda();
    if (device == Device::Cuda && !usesCuda) {
        throw Error("there is no CUDA device, or this build's LibTorch has no CUDA; use --device cpu");
    }
    const bool canBf16 = usesCuda || hasFastBf16();
    if (precision == Precision::Int8 || (precision == Precision::Bf16 && !canBf16)) {
        throw Error(canBf16 ? "training needs --precision auto, float32 or bf16"
                            : "on this processor, training needs --precision auto or float32");
    }
    return {.bf16 = canBf16 && precision != Precision::Float32, .seed = seed, .device = usesCuda ? "cuda" : "cpu"};
}

void TrainingHooks::note(const QString& text) const
{
    if (onNote) {
        onNote(text);
    }
}

void describeRun(QJsonObject& provenance, const RunOptions& options, const nn::Compute& compute)
{
    provenance["program"] = "Histolens " HISTOLENS_VERSION;
    provenance["steps"] = options.steps;
    provenance["batch"] = options.batch;
    provenance["precision"] = nameOf(compute.bf16 ? Precision::Bf16 : Precision::Float32);
    provenance["device"] = compute.device.c_str();
    provenance["seed"] = QString::number(options.seed);
}

void requireRoom(const RunOptions& options)
{
    requireWritable(options.out);
    if (!options.resumes && QFile::exists(options.checkpointPath())) {
        throw Error(options.checkpointPath(),
                    "this is an unfinished run; continue it with --resume, or delete the file");
    }
}

void runCourse(const Course& course, const RunOptions& options, const JobControl& job, const TrainingHooks& hooks)
{
    // After Torch's first call, which sets this thread's count to its own default.
    setMathThreads(threadCount(options.threads));
    Run run(course, options, job, hooks);
    if (options.resumes && QFile::exists(options.checkpointPath())) {
        run.resume();
    }
    run.finish();
}

nn::Batch makeBatch(std::size_t count, int threads, const std::function<Example(std::size_t)>& example)
{
    std::vector<Example> examples(count);
    parallelFor(count, std::min(threadCount(threads), 8), [&](std::size_t index) { examples[index] = example(index); });
    const cv::Size size = examples.front().window.size();
    nn::Batch batch{.pixels = std::vector<std::uint8_t>(count * size.area() * 3)};
    for (std::size_t index = 0; const auto& [window, label] : examples) {
        cv::cvtColor(window, cv::Mat(size, CV_8UC3, &batch.pixels[index++ * size.area() * 3]), cv::COLOR_BGRA2RGB);
        if (label >= 0) {
            batch.labels.push_back(label);
        }
    }
    return batch;
}

} // namespace histolens
