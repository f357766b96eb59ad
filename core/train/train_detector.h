#pragma once

#include "core/engine/precision.h"
#include "core/job/job_control.h"
#include "core/model/model.h"

#include <optional>

namespace histolens {

struct TrainOptions {
    QString patches;  ///< exported ROIs, or one folder per class
    QString valid;    ///< the same classes, from other slides; if empty, a manifest's slides may be held out
    QString positive; ///< the tumour class, where its name does not say
    QString out;
    QString scope;             ///< see Model::scope
    std::optional<double> mpp; ///< of images whose scale no manifest gives

    std::optional<double> modelMpp; ///< the coarsest of the images' if empty

    int labelledPx = nn::InvariantLayout::windowPx;
    nn::InvariantLayout layout;
    int steps = 16'000;
    int batch = 64;
    Precision precision = Precision::Auto;
    int threads = 0;
    std::uint64_t seed = 0;
};

struct TrainingPoint {
    int step = 0;
    double loss = 0; ///< mean since the previous point
    std::optional<double> validationAuc;
};

/// Trains a detector and returns it. `options.out` always holds the best model so far by validation AUC,
/// or the latest if there is no validation set. Throws Error, or Cancelled.
Model trainDetector(const TrainOptions& options, const JobControl& job,
                    const std::function<void(const TrainingPoint&)>& onPoint);

} // namespace histolens
