#include "core/model/model_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include <QFileInfo>
#include <QJsonArray>
#include <algorithm>

namespace histolens {

namespace {

constexpr int formatVersion = 1;
constexpr int maxSets = 128;

// In the order of nn::Layout, nn::Pool and nn::PositionResizing.
constexpr std::array architectures{"invariant", "resnet", "vit", "torchscript"};
constexpr std::array pools{"mean", "cls", "both"};
constexpr std::array resizings{"antialiased", "plain", "dinov2"};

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
    int whole(const QString& key, int low, int high) const { return static_cast<int>(number(key, low, high)); }

    std::vector<float> triple(const QString& key, double low, double high) const
    {
        const QJsonArray values = json(key).toArray();
        const auto at = [&](int i) { return static_cast<float>(inRange(key, values.at(i), low, high)); };
        return {at(0), at(1), at(2)};
    }

    /// The first of `names` if the key is absent.
    std::size_t choice(const QString& key, std::span<const char* const> names) const
    {
        const auto found = std::ranges::find(names, text(key), [](const char* name) { return QString(name); });
        if (found == names.end() && m_fields.contains(key)) {
            throw std::invalid_argument("this model needs a newer version of Histolens");
        }
        return found == names.end() ? 0 : found - names.begin();
    }

    QStringList classes() const { return json("classes").toVariant().toStringList(); }
    int positive() const
    {
        const int last = static_cast<int>(classes().size()) - 1;
        return m_fields.contains("positive") ? whole("positive", -1, last) : last;
    }

private:
    static double inRange(const QString& key, const QJsonValue& value, double low, double high)
    {
        if (!value.isDouble() || value.toDouble() < low || value.toDouble() > high) {
            throw std::invalid_argument(
                QString("its \"%1\" is missing or outside %2 to %3").arg(key).arg(low).arg(high).toStdString());
        }
        return value.toDouble();
    }

    QJsonObject m_fields;
};

nn::Layout layoutOf(const Metadata& metadata, const nn::Weights& weights)
{
    const QString architecture = architectures.at(metadata.choice("architecture", architectures));
    if (architecture == "resnet") {
        return nn::inferResNet(weights);
    }
    if (architecture == "vit") {
        return nn::inferVit(
            weights, {.heads = metadata.whole("heads", 1, 1024),
                      .epsilon = metadata.number("epsilon", 0, 1),
                      .resizing = static_cast<nn::PositionResizing>(metadata.choice("position_resizing", resizings))});
    }
    if (architecture == "torchscript") {
        return nn::ScriptLayout();
    }
    nn::InvariantLayout layout{.classes = metadata.classes().size()};
    if (layout.classes < 2 || layout.classes > Model::maxMappedClasses) {
        throw std::invalid_argument(QString("it must name 2 to %1 classes").arg(Model::maxMappedClasses).toStdString());
    }
    std::ranges::transform(metadata.triple("sets", 1, maxSets), layout.sets.begin(),
                           [](float sets) { return static_cast<std::int64_t>(sets); });
    return layout;
}

} // namespace

bool isModelFile(const QJsonObject& metadata)
{
    return metadata["format"] == "histolens-model";
}

Model parseModel(Safetensors content)
{
    const Metadata metadata(content.metadata);
    if (metadata.json("format_version").toInt() != formatVersion) {
        throw std::invalid_argument("this model needs a newer version of Histolens");
    }
    return {.name = metadata.text("name"),
            .scope = metadata.text("scope"),
            .layout = layoutOf(metadata, content.tensors),
            .normalisation = {.mean = metadata.triple("mean", 0, 1), .deviation = metadata.triple("std", 1e-3, 10)},
            .mpp = metadata.json("mpp").isNull() ? 0 : metadata.number("mpp", 0.01, 100),
            .windowPx = metadata.whole("window_px", 1, Model::maxWindowPx),
            .labelledPx = metadata.whole("labelled_px", 1, Model::maxWindowPx),
            .pool = static_cast<nn::Pool>(metadata.choice("pool", pools)),
            .classes = metadata.classes(),
            .positive = metadata.positive(),
            .operatingPoint = {.smoothingUm = metadata.number("smoothing_um", 0, OperatingPoint::maxSmoothingUm),
                               .threshold = metadata.number("threshold", 0.01, 0.99)},
            .provenance = metadata.json("provenance").toObject(),
            .weights = std::make_shared<const nn::Weights>(std::move(content.tensors)),
            .script = content.script};
}

void saveModel(const QString& path, const Model& model)
{
    QJsonObject metadata{{"format", "histolens-model"},
                         {"format_version", toText(formatVersion)},
                         {"name", model.name},
                         {"scope", model.scope},
                         {"architecture", architectures.at(model.layout.index())},
                         {"mpp", toText(model.mpp > 0 ? QJsonValue(model.mpp) : QJsonValue())},
                         {"window_px", toText(model.windowPx)},
                         {"labelled_px", toText(model.labelledPx)},
                         {"mean", listToText(model.normalisation.mean)},
                         {"std", listToText(model.normalisation.deviation)},
                         {"classes", toText(QJsonArray::fromStringList(model.classes))},
                         {"smoothing_um", toText(model.operatingPoint.smoothingUm)},
                         {"threshold", toText(model.operatingPoint.threshold)},
                         {"provenance", toText(model.provenance)}};
    if (model.positive != model.classes.size() - 1) {
        metadata["positive"] = toText(model.positive);
    }
    if (const auto* invariant = std::get_if<nn::InvariantLayout>(&model.layout)) {
        metadata["sets"] = listToText(invariant->sets);
    } else {
        metadata["architecture_name"] = model.architecture();
    }
    if (const nn::VitLayout* vit = model.vit()) {
        metadata["heads"] = toText(qint64{vit->settings.heads});
        metadata["epsilon"] = toText(vit->settings.epsilon);
        metadata["position_resizing"] = resizings.at(static_cast<std::size_t>(vit->settings.resizing));
        metadata["pool"] = pools.at(static_cast<std::size_t>(model.pool));
    }
    writeSafetensors(path, metadata, *model.weights, model.script);
}

ModelSummary summariseModel(const QString& path)
{
    const Metadata metadata(readSafetensorsMetadata(path));
    const QString name = metadata.text("architecture_name");
    return {.name = metadata.text("name"),
            .path = path,
            .architecture = name.isEmpty() ? Model().architecture() : name,
            .source = metadata.json("provenance")["source"].toString(),
            .mpp = metadata.json("mpp").toDouble(),
            .windowPx = metadata.json("window_px").toInt(),
            .classes = metadata.classes(),
            .positive = metadata.classes().value(
                metadata.json("positive").toInt(static_cast<int>(metadata.classes().size()) - 1)),
            .hasFeatures = QStringList{"resnet", "vit"}.contains(metadata.text("architecture")),
            .isVit = metadata.text("architecture") == "vit",
            .bytes = QFileInfo(path).size()};
}

QString ModelSummary::description() const
{
    if (architecture.isEmpty()) {
        return "The file is damaged";
    }
    const QString outputs =
        classes.isEmpty() ? "encoder" : QString::number(classes.size()) + (classes.size() == 1 ? " class" : " classes");
    return QStringList{architecture, outputs,
                       QString("%1 px").arg(windowPx) +
                           (mpp > 0 ? QString(" at %1 µm/px").arg(mpp, 0, 'g', 4) : ", no scale"),
                       QString("%1 MB").arg(qCeil(static_cast<double>(bytes) / 1e6))}
        .join(", ");
}

} // namespace histolens
