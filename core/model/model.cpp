#include "core/model/model.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/safetensors.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonValue>
#include <algorithm>

namespace histolens {
namespace {

constexpr int formatVersion = 1;
constexpr qint64 maxFileBytes = qint64{512} << 20;
constexpr int maxSets = 128;
constexpr int maxClasses = 64;

/// Metadata values must be strings, so numbers and lists are stored as their JSON text.
QString toText(const QJsonValue& value)
{
    return QString::fromUtf8(value.toJson(QJsonValue::JsonFormat::Compact));
}

template <typename Range>
QString listToText(const Range& values)
{
    QJsonArray array;
    for (const auto value : values) {
        array.append(static_cast<double>(value));
    }
    return toText(array);
}

class Metadata {
public:
    explicit Metadata(QJsonObject fields) : m_fields(std::move(fields)) {}

    QString text(const QString& key) const { return m_fields[key].toString(); }
    QJsonValue json(const QString& key) const { return QJsonValue::fromJson(text(key).toUtf8()); }
    double number(const QString& key, double low, double high) const { return inRange(key, json(key), low, high); }

    std::vector<float> triple(const QString& key, double low, double high) const
    {
        const QJsonArray values = json(key).toArray();
        const auto at = [&](int i) { return static_cast<float>(inRange(key, values.at(i), low, high)); };
        return {at(0), at(1), at(2)};
    }

private:
    static double inRange(const QString& key, const QJsonValue& value, double low, double high)
    {
        if (!value.isDouble() || value.toDouble() < low || value.toDouble() > high) {
            throw Error(QString("its \"%1\" is missing or outside %2 to %3").arg(key).arg(low).arg(high));
        }
        return value.toDouble();
    }

    QJsonObject m_fields;
};

Model parseModel(const QByteArray& file)
{
    Safetensors content = parseSafetensors(file);
    const Metadata metadata(content.metadata);
    if (metadata.text("format") != "histolens-model") {
        throw Error("this is not a Histolens model");
    }
    if (metadata.json("format_version").toInt() != formatVersion || metadata.text("architecture") != "invariant") {
        throw Error("this model needs a newer version of Histolens");
    }
    Model model{.name = metadata.text("name"),
                .scope = metadata.text("scope"),
                .normalisation = {.mean = metadata.triple("mean", 0, 1), .deviation = metadata.triple("std", 1e-3, 1)},
                .mpp = metadata.number("mpp", 0.01, 100),
                .labelledPx = static_cast<int>(metadata.number("labelled_px", 1, nn::InvariantLayout::windowPx)),
                .classes = metadata.json("classes").toVariant().toStringList(),
                .operatingPoint = {.smoothingUm = metadata.number("smoothing_um", 0, OperatingPoint::maxSmoothingUm),
                                   .threshold = metadata.number("threshold", 0.01, 0.99)},
                .provenance = metadata.json("provenance").toObject(),
                .weights = std::move(content.tensors)};
    if (model.classes.size() < 2 || model.classes.size() > maxClasses) {
        throw Error(QString("it must name 2 to %1 classes").arg(maxClasses));
    }
    model.layout.classes = model.classes.size();
    std::ranges::transform(metadata.triple("sets", 1, maxSets), model.layout.sets.begin(),
                           [](float sets) { return static_cast<std::int64_t>(sets); });
    return model;
}

} // namespace

Model loadModel(const QString& path)
{
    const QString source = path.isEmpty() ? ":/models/lymph-node.safetensors" : path;
    const QByteArray file = readFile(source, maxFileBytes);
    try {
        Model model = parseModel(file);
        model.path = source;
        model.sha256 = QCryptographicHash::hash(file, QCryptographicHash::Sha256).toHex();
        return model;
    } catch (const Error& error) {
        throw Error(source, messageOf(error));
    }
}

void saveModel(const QString& path, const Model& model)
{
    const QJsonObject metadata{{"format", "histolens-model"},
                               {"format_version", toText(formatVersion)},
                               {"name", model.name},
                               {"scope", model.scope},
                               {"architecture", "invariant"},
                               {"sets", listToText(model.layout.sets)},
                               {"mpp", toText(model.mpp)},
                               {"window_px", toText(nn::InvariantLayout::windowPx)},
                               {"labelled_px", toText(model.labelledPx)},
                               {"mean", listToText(model.normalisation.mean)},
                               {"std", listToText(model.normalisation.deviation)},
                               {"classes", toText(QJsonArray::fromStringList(model.classes))},
                               {"smoothing_um", toText(model.operatingPoint.smoothingUm)},
                               {"threshold", toText(model.operatingPoint.threshold)},
                               {"provenance", toText(model.provenance)}};
    writeFile(path, serialiseSafetensors({.metadata = metadata, .tensors = model.weights}));
}

} // namespace histolens
