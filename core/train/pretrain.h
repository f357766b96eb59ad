#pragma once

#include "core/model/model.h"
#include "core/train/region_examples.h"
#include "core/train/trainer.h"

namespace histolens {

/// ViT-S/16 at 224 px, and two that a processor can train: 192 × 6 at 96 px, and 96 × 4 at 64 px.
enum class Preset : std::uint8_t { Small, Tiny, Micro };

struct PretrainOptions {
    RunOptions run{.steps = 10'000};
    QStringList inputs;        ///< slides and images, or folders of them
    std::optional<double> mpp; ///< of the images and slides that state none

    QString rois; ///< a folder whose images' sizes the regions follow
    std::optional<double> side;
    std::optional<double> sideDeviation;
    std::optional<double> leastVariation;

    std::optional<Preset> preset;
    QString from; ///< a ViT to go on from
    std::optional<double> modelMpp;
    std::optional<double> maskedShare;
    QString scope;
};

// These throw Error and Cancelled.
/// Trains a masked autoencoder, and returns its encoder. `options.run.out` always holds the latest.
Model pretrain(const PretrainOptions& options, const JobControl& job, const TrainingHooks& hooks = {});
/// A sheet of regions that would be kept, and of those that would be rejected.
QImage previewRegions(const PretrainOptions& options, const JobControl& job);

} // namespace histolens
