#pragma once

#include "core/evaluate/slide_truth.h"
#include "core/model/model.h"
#include "core/train/trainer.h"

namespace histolens {

enum class Architecture : std::uint8_t { Invariant, ResNet18, ResNet34 };

struct TrainOptions {
    RunOptions run{.steps = 16'000};

    QString patches; ///< exported ROIs, one folder per class, or PatchCamelyon's files; if empty, `truth` has slides
    TruthOptions truth;
    std::optional<bool> hasCompleteOutlines; ///< whether all tumour on the user's own slides is outlined
    QString valid; ///< patches or slides like those; if empty, some slides are held out where slides are known
    QStringList unlabelled;
    QString positive;          ///< the patches' tumour class, where its name does not say
    std::optional<double> mpp; ///< of the images and slides that state none

    QString from;    ///< a model to start from
    QString teacher; ///< a model to learn from, in place of the labels

    std::optional<Architecture> architecture;
    std::array<std::int64_t, 3> sets = nn::InvariantLayout().sets;
    std::optional<double> modelMpp;
    std::optional<int> windowPx;
    std::optional<int> labelledPx;
    QString scope; ///< see Model::scope

    bool followsPaper = false;
    std::optional<double> gamma;
    bool mines = false; ///< hard negatives
};

/// Trains a detector and returns it. `options.run.out` always holds the best model so far by validation AUC,
/// or the latest if there is no validation set. Throws Error, UnknownClasses and Cancelled.
Model trainDetector(const TrainOptions& options, const JobControl& job, const TrainingHooks& hooks = {});

} // namespace histolens
