#pragma once

#include "core/nn/invariant_layout.h"
#include "core/nn/weights.h"

#include <QJsonObject>
#include <QStringList>

namespace histolens {

/// How a raw map becomes findings. The defaults were chosen on mosaics of validation patches (docs/model-card.md).
struct OperatingPoint {
    static constexpr double maxSmoothingUm = 300;
    static constexpr double leastThreshold = 0.01;
    static constexpr double mostThreshold = 0.99;

    double smoothingUm = 60; ///< σ of the Gaussian over the logits
    double threshold = 0.7;

    bool operator==(const OperatingPoint&) const = default;
};

/// A detector and all that is needed to use it.
struct Model {
    QString name;
    QString scope; ///< what the model knows, in a sentence for the user
    nn::InvariantLayout layout;
    nn::Normalisation normalisation;
    double mpp = 0;
    int labelledPx = nn::InvariantLayout::windowPx; ///< side of the central square that a label describes
    QStringList classes;                            ///< tumour is the last
    OperatingPoint operatingPoint;
    QJsonObject provenance;
    nn::Weights weights;

    QString path;   ///< set by loadModel
    QString sha256; ///< set by loadModel

    bool isBundled() const { return path.startsWith(':'); }
};

/// Reads a model file, or the bundled detector if `path` is empty. Throws Error.
Model loadModel(const QString& path = {});

void saveModel(const QString& path, const Model& model);

} // namespace histolens
