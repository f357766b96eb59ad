#pragma once

#include "core/train/train_detector.h"

namespace histolens {

/// What a detector learns from.
struct DetectorData {
    std::unique_ptr<Examples> training;
    std::unique_ptr<Examples> validation; ///< these two may be null
    std::unique_ptr<Examples> unlabelled;
    QJsonObject facts; ///< for the model's provenance; they name slides by their codes alone
};

/// Also gives the model its classes and, where it has none yet, the window and the scale that suit the data.
DetectorData loadDetectorData(const TrainOptions& options, Model& model, const JobControl& job,
                              const TrainingHooks& hooks);
/// The part of that for slides.
DetectorData loadSlideData(const TrainOptions& options, const Model& model, const JobControl& job,
                           const TrainingHooks& hooks);

} // namespace histolens
