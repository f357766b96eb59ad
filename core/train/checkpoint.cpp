#include "core/train/checkpoint.h"

#include "core/base/error.h"
#include "core/model/safetensors.h"
#include <QJsonArray>
#include <QJsonDocument>

namespace histolens {

namespace {

constexpr auto formatName = "histolens-checkpoint";
constexpr auto formatVersion = "1";

QJsonValue orNull(std::optional<double> value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

std::optional<double> ifNumber(const QJsonValue& value)
{
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

} // namespace

Checkpoint readCheckpoint(const QString& path)
{
    Safetensors file = readSafetensors(path);
    if (file.metadata["format"] != formatName || file.metadata["format_version"] != formatVersion) {
        throw Error(path, "this is not a checkpoint, or it needs a newer version of Histolens");
    }
    const QJsonValue run = QJsonValue::fromJson(file.metadata["run"].toString().toUtf8());
    Checkpoint checkpoint{.step = run["step"].toInt(),
                          .signature = run["signature"].toObject(),
                          .memory = run["memory"].toObject(),
                          .state = std::move(file.tensors)};
    for (const QJsonValue point : run["history"].toArray()) {
        checkpoint.history.push_back({.step = point[0].toInt(),
                                      .losses = {.main = point[1].toDouble(), .contrastive = ifNumber(point[2])},
                                      .isMilestone = point[3].toBool(),
                                      .validationAuc = ifNumber(point[4])});
    }
    return checkpoint;
}

void writeCheckpoint(const QString& path, const Checkpoint& checkpoint)
{
    QJsonArray history;
    for (const TrainingPoint& point : checkpoint.history) {
        history.append(QJsonArray{point.step, point.losses.main, orNull(point.losses.contrastive), point.isMilestone,
                                  orNull(point.validationAuc)});
    }
    const QJsonObject run{{"step", checkpoint.step},
                          {"signature", checkpoint.signature},
                          {"memory", checkpoint.memory},
                          {"history", history}};
    writeSafetensors(path,
                     {{"format", formatName},
                      {"format_version", formatVersion},
                      {"run", QString::fromUtf8(QJsonDocument(run).toJson(QJsonDocument::Compact))}},
                     checkpoint.state);
}

} // namespace histolens
