#pragma once

#include "core/nn/weights.h"
#include <QJsonObject>

namespace histolens {

struct Safetensors {
    QJsonObject metadata; ///< every value is a string
    nn::Weights tensors;
    QByteArray script; ///< the bytes of the tensor named "torchscript"
};

// These throw Error, naming the file.
bool isSafetensors(const QString& path);
Safetensors readSafetensors(const QString& path);
QJsonObject readSafetensorsMetadata(const QString& path);
void writeSafetensors(const QString& path, const QJsonObject& metadata, const nn::Weights& tensors,
                      const QByteArray& script = {});

} // namespace histolens
