#pragma once

#include "core/nn/weights.h"

#include <QByteArray>
#include <QJsonObject>

namespace histolens {

struct Safetensors {
    QJsonObject metadata; ///< every value is a string
    nn::Weights tensors;
};

/// Reads float32 tensors. Throws Error with the cause.
Safetensors parseSafetensors(const QByteArray& file);

QByteArray serialiseSafetensors(const Safetensors& content);

} // namespace histolens
