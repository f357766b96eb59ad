#pragma once

#include "core/model/model.h"
#include "core/model/safetensors.h"

namespace histolens {

// Histolens's own model format.

bool isModelFile(const QJsonObject& metadata);
/// Throws std::invalid_argument with the cause.
Model parseModel(Safetensors content);

/// What the library shows of a model, which its file's header says.
struct ModelSummary {
    QString name;
    QString path;
    QString architecture;
    QString source; ///< its name on the hub, if it came from there
    double mpp = 0;
    int windowPx = 0;
    QStringList classes;
    QString positive;
    bool hasFeatures = false;
    bool isVit = false;
    qint64 bytes = 0;

    /// Such as "ResNet-18, 96 px at 0.972 µm/px, 2 classes, 45 MB".
    QString description() const;
};

/// Throws Error.
ModelSummary summariseModel(const QString& path);

} // namespace histolens
