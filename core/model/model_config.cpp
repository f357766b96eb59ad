#include "core/model/model_config.h"

#include "core/base/error.h"
#include "core/base/json_file.h"
#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>

namespace histolens {

namespace {

std::vector<float> triple(const QJsonValue& value)
{
    const QJsonArray values = value.isArray() ? value.toArray() : QJsonArray{value};
    if (!values.first().isDouble()) {
        return {};
    }
    const auto at = [&](qsizetype index) {
        return static_cast<float>(values.at(values.size() == 1 ? 0 : index).toDouble(-1));
    };
    return {at(0), at(1), at(2)};
}

/// A square's side, given as a number, a list or an object.
std::optional<int> sideOf(const QJsonValue& size)
{
    const QJsonArray list = size.toArray();
    const int side =
        size.toInt(size["height"].toInt(size["shortest_edge"].toInt(list.isEmpty() ? 0 : list.last().toInt())));
    return side > 0 ? std::optional(side) : std::nullopt;
}

/// A list of names, or an object that maps their numbers to them.
QStringList namesOf(const QJsonValue& labels)
{
    const QJsonObject byNumber = labels.toObject();
    QStringList names =
        labels.toArray().toVariantList() | std::views::transform(&QVariant::toString) | std::ranges::to<QStringList>();
    for (qsizetype index = 0; index < byNumber.size(); ++index) {
        names.append(byNumber[QString::number(index)].toString());
    }
    return names;
}

ModelConfig fromWsInfer(const QJsonObject& json)
{
    const double patchPx = json["patch_size_pixels"].toDouble();
    const double spacing = json["spacing_um_px"].toDouble();
    if (patchPx < 1 || spacing <= 0) {
        throw Error("its patch_size_pixels and spacing_um_px must be above zero");
    }
    ModelConfig config{.settings = {.windowPx = sideOf(json["patch_size_pixels"]),
                                    .mean = {0, 0, 0},
                                    .deviation = {1, 1, 1},
                                    .classes = namesOf(json["class_names"])},
                       .architecture = json["architecture"].toString(),
                       .isWsInfer = true};
    for (const QJsonValue step : json["transform"].toArray()) {
        if (step["name"] == "Resize") {
            config.settings.windowPx = sideOf(step["arguments"]["size"]);
        } else if (step["name"] == "Normalize") {
            config.settings.mean = triple(step["arguments"]["mean"]);
            config.settings.deviation = triple(step["arguments"]["std"]);
        } else if (step["name"] != "ToTensor") {
            throw Error("its transform \"" + step["name"].toString() + "\" is not one of WSInfer's");
        }
    }
    config.settings.mpp = config.settings.windowPx.transform([&](int side) { return patchPx * spacing / side; });
    return config;
}

ModelConfig fromTimm(const QJsonObject& json)
{
    const QJsonObject nested = json["pretrained_cfg"].toObject(json);
    const auto either = [&](const char* key) { return json.contains(key) ? json[key] : nested[key]; };
    const QJsonValue arguments = json["model_args"];
    const auto given = [&](const char* key, const QJsonArray& usual) {
        return triple(nested.contains(key) ? nested[key] : usual);
    };
    ModelConfig config{
        .settings = {.windowPx = sideOf(arguments["img_size"]).value_or(sideOf(nested["input_size"]).value_or(224)),
                     .heads = sideOf(arguments["num_heads"]),
                     .mean = given("mean", {0.485, 0.456, 0.406}),
                     .deviation = given("std", {0.229, 0.224, 0.225}),
                     .classes =
                         namesOf(either("label_names").isUndefined() ? either("labels") : either("label_names"))},
        .architecture = json["architecture"].toString()};
    if (const QString pool = arguments["global_pool"].toString(json["global_pool"].toString());
        pool == "avg" || pool == "token") {
        config.pool = pool == "avg" ? nn::Pool::Mean : nn::Pool::ClassToken;
    }
    return config;
}

ModelConfig fromHuggingFace(const QJsonObject& json, const QJsonObject& processor)
{
    const QString type = json["model_type"].toString();
    const bool isDino = type.startsWith("dinov2");
    if (const QString activation = json["hidden_act"].toString("gelu");
        activation != "gelu" && !json["use_swiglu_ffn"].toBool()) {
        throw Error("a " + type + " with the activation " + activation + " is not supported");
    }
    const bool normalises = processor["do_normalize"].toBool(true);
    const QJsonValue size =
        processor[processor["do_center_crop"].toBool(processor.contains("crop_size")) ? "crop_size" : "size"];
    return {.settings = {.windowPx = sideOf(size).or_else(
                             [&] { return isDino ? std::optional(224) : sideOf(json["image_size"]); }),
                         .heads = json["num_attention_heads"].toInt(12),
                         .mean = triple(normalises ? processor["image_mean"] : 0),
                         .deviation = triple(normalises ? processor["image_std"] : 1),
                         .classes = namesOf(json["id2label"])},
            .architecture = type,
            .vit = {.epsilon = json["layer_norm_eps"].toDouble(isDino ? 1e-6 : 1e-12),
                    .resizing =
                        type.endsWith("registers") ? nn::PositionResizing::Antialiased : nn::PositionResizing::Plain}};
}

} // namespace

bool ModelConfig::namesKnownArchitecture() const
{
    // Variants such as resnetblur50 have a plain ResNet's tensors, and compute something else with them.
    static const QRegularExpression known(R"(^(([a-z]+[_-])?resnet-?\d+([.-].*)?|(vit|deit|dinov2)(?!.*quickgelu).*)$)",
                                          QRegularExpression::CaseInsensitiveOption);
    return architecture.contains(known);
}

ModelConfig readModelConfig(const QString& folder)
{
    QStringList files;
    const auto read = [&](const char* name) {
        const QString path = QDir(folder).filePath(name);
        return QFile::exists(path) ? readJsonFile(files.emplace_back(path), std::numeric_limits<int>::max())
                                   : QJsonObject();
    };
    const QJsonObject json = read("config.json");
    const QJsonObject processor = json.contains("model_type") ? read("preprocessor_config.json") : QJsonObject();
    ModelConfig config;
    try {
        if (json.contains("spec_version") || json.contains("spacing_um_px")) {
            config = fromWsInfer(json);
        } else if (json.contains("architecture")) {
            config = fromTimm(json);
        } else if (json.contains("model_type")) {
            config = fromHuggingFace(json, processor);
        }
    } catch (const Error& error) {
        throw Error(files.front(), messageOf(error));
    }
    config.files = files;
    return config;
}

std::optional<int> headsByName(const QString& name, std::int64_t width)
{
    struct Size {
        const char* names;
        std::int64_t width;
        int heads;
    };
    // NOLINTBEGIN(modernize-use-designated-initializers): these read as a table
    static constexpr std::array<Size, 8> sizes{{{"tiny|ti?", 192, 3},
                                                {"small|s", 384, 6},
                                                {"medium", 512, 8},
                                                {"base|b", 768, 12},
                                                {"large|l", 1024, 16},
                                                {"huge|h", 1280, 16},
                                                {"giant|g", 1408, 16},
                                                {"giant|g", 1536, 24}}};
    // NOLINTEND(modernize-use-designated-initializers)
    for (const Size& size : sizes) {
        const QRegularExpression pattern(QString("(vit|deit3?|dinov2)[_-]?(%1)(?![a-z])").arg(size.names),
                                         QRegularExpression::CaseInsensitiveOption);
        if (size.width == width && name.contains(pattern)) {
            return size.heads;
        }
    }
    return std::nullopt;
}

} // namespace histolens
