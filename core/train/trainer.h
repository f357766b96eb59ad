#pragma once

#include "core/engine/precision.h"
#include "core/job/job_control.h"
#include "core/nn/learner.h"
#include "core/train/examples.h"
#include <QImage>
#include <QJsonObject>

namespace histolens {

enum class Device : std::uint8_t { Auto, Cpu, Cuda };

/// What the detector's and the autoencoder's runs have in common.
struct RunOptions {
    QString out;
    int steps = 0;
    int batch = 64;
    std::optional<double> rate;
    bool resumes = false;
    Precision precision = Precision::Auto;
    Device device = Device::Auto;
    int threads = 0;
    std::uint64_t seed = 0;

    QString checkpointPath() const { return out + ".checkpoint"; }
    /// Throws Error for a precision or device that cannot train here.
    nn::Compute compute() const;
};

struct TrainingPoint {
    int step = 0;
    nn::Losses losses; ///< the means since the previous point
    bool isMilestone = false;
    std::optional<double> validationAuc;
};

/// Any may be empty. They are called on the job's thread.
struct TrainingHooks {
    std::function<void(const QString&)> onNote;
    /// A resumed run repeats its earlier points first.
    std::function<void(const TrainingPoint&)> onPoint;
    /// Rows of sample windows, now and then.
    std::function<void(const QImage&)> onPreview;

    void note(const QString& text) const;
};

/// What a run does, apart from stepping, reporting and keeping checkpoints.
struct Course {
    nn::Learner& learner;
    /// A checkpoint serves only a run with the same.
    QJsonObject signature;
    /// Depends only on the step and on `memory`. It is called from other threads.
    std::function<nn::Batch(int step)> batchFor;
    /// Validates and saves the model after a number of steps. Returns the validation AUC, if any.
    std::function<std::optional<double>(int steps)> atMilestone;
    /// What those two keep from one milestone to the next. Checkpoints hold it.
    QJsonObject& memory;
};

/// Adds how a model was trained to its provenance.
void describeRun(QJsonObject& provenance, const RunOptions& options, const nn::Compute& compute);
/// Throws Error before any long work if the run would overwrite an unfinished one, or cannot write.
void requireRoom(const RunOptions& options);
/// Trains to the last step. When it is cancelled it writes a checkpoint, and throws Cancelled. Also throws Error.
void runCourse(const Course& course, const RunOptions& options, const JobControl& job, const TrainingHooks& hooks);

/// `example` gives each of `count` windows; those with a label of -1 must come last.
nn::Batch makeBatch(std::size_t count, int threads, const std::function<Example(std::size_t)>& example);

} // namespace histolens
