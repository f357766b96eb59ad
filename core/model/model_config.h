#pragma once

#include "core/model/model.h"

namespace histolens {

/// What the configuration files beside a model's weights say, in timm's, Hugging Face's or WSInfer's form.
struct ModelConfig {
    ModelSettings settings;
    QString architecture; ///< as it is named there
    nn::VitSettings vit;  ///< its head count is in `settings`
    std::optional<nn::Pool> pool;
    bool isWsInfer = false;
    QStringList files;

    /// Whether the name is that of a ResNet or a ViT that computes as ours do.
    bool namesKnownArchitecture() const;
};

/// Empty if the folder has no config.json. Throws Error.
ModelConfig readModelConfig(const QString& folder);

/// The head count of a ViT with a name such as vit_small_patch16_224 or dinov2_vitb14, if it has that size's width.
std::optional<int> headsByName(const QString& name, std::int64_t width);

} // namespace histolens
