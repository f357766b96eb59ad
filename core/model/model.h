#pragma once

#include "core/nn/layout.h"
#include <QJsonObject>
#include <QStringList>
#include <memory>
#include <optional>

namespace histolens {

/// How a raw map becomes findings. The defaults were chosen on mosaics of validation patches (docs/model-card.md).
struct OperatingPoint {
    static constexpr double maxSmoothingUm = 300;
    static constexpr double leastThreshold = 0.01;
    static constexpr double mostThreshold = 0.99;

    double smoothingUm = 60; ///< σ of the Gaussian over the logits
    double threshold = 0.7;

    static OperatingPoint unsmoothed() { return {.smoothingUm = 0, .threshold = 0.5}; }
    bool operator==(const OperatingPoint&) const = default;
};

/// A classifier or an encoder, and all that is needed to use it. Copies are cheap.
struct Model {
    static constexpr int maxWindowPx = 1024;
    static constexpr int maxMappedClasses = 64;

    QString name;
    QString scope; ///< what the model knows, in a sentence for the user
    nn::Layout layout;
    nn::Normalisation normalisation;
    double mpp = 0; ///< 0 if it is not known
    int windowPx = nn::InvariantLayout::windowPx;
    int labelledPx = nn::InvariantLayout::windowPx; ///< side of the central square that a label describes
    nn::Pool pool = nn::Pool::Mean;
    QStringList classes; ///< in the order of the outputs; none for an encoder
    int positive = -1;   ///< the tumour class, if there is one
    OperatingPoint operatingPoint;
    QJsonObject provenance;
    std::shared_ptr<const nn::Weights> weights;
    QByteArray script; ///< the program of a ScriptLayout

    // These are not stored.
    int stridePx = nn::InvariantLayout::stridePx;
    int orientations = 1;
    QString path;
    QString sha256; ///< of the files that it was read from

    bool isBundled() const { return path.startsWith(':'); }
    bool scansInOnePass() const { return std::holds_alternative<nn::InvariantLayout>(layout); }
    bool isProgram() const { return std::holds_alternative<nn::ScriptLayout>(layout); }
    const nn::VitLayout* vit() const { return std::get_if<nn::VitLayout>(&layout); }
    bool hasFeatures() const { return !scansInOnePass() && !isProgram(); }
    bool findsTumour() const { return positive >= 0; }

    /// The classes that a scan keeps a map of, tumour first. Of two, the tumour's map says all.
    std::vector<int> mappedClasses() const;
    /// The same for two models only if they give the same outputs: the checksum, and any settings on top of it.
    QString identity() const;
    /// Without its head. Throws Error if it has no features.
    Model encoder(nn::Pool pooling) const;
    /// Such as "ResNet-18" or "ViT-S/16".
    QString architecture() const;
};

/// What a user can say about a model, beyond or in place of what its files say.
struct ModelSettings {
    std::optional<double> mpp;
    std::optional<int> windowPx;
    std::optional<int> heads;
    std::vector<float> mean;
    std::vector<float> deviation;
    QStringList classes;
    QString positive;
    std::optional<int> stridePx;
    std::optional<int> orientations;
    bool trustsProgram = false;
};

/// The index of the class named `positive` or, if that is empty, of the one named 1, tumor or tumour in any letter
/// case. -1 unless there is exactly one.
int findPositive(const QStringList& classes, const QString& positive = {});

/// `source` is a name in the library, a file or a folder; empty for the bundled detector.
/// Throws Error, which is a ModelQuestion if the user can help.
Model loadModel(const QString& source = {}, const ModelSettings& settings = {});
void saveModel(const QString& path, const Model& model);

/// An encoder from any ResNet or ViT; the bundled one if `source` is empty.
Model loadEncoder(const QString& source = {}, const ModelSettings& settings = {}, nn::Pool pool = nn::Pool::Mean);
/// A number for each of red, green and blue, typed as three or as one for all. Throws Error.
std::vector<float> parseChannels(const QStringList& texts);

} // namespace histolens
