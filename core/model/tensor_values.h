#pragma once

#include "core/nn/weights.h"
#include <QByteArrayView>
#include <QString>

namespace histolens {

/// A model with a billion parameters has 4.5 GB.
constexpr qint64 maxModelBytes = qint64{8} << 30;

/// The size of one value of a type as safetensors names it, such as F16. Throws Error for one that is not read.
int bytesPerValue(const QString& type, const QString& tensor);
/// The number of values in a shape. Throws Error if that is absurd.
qint64 valueCount(const std::vector<std::int64_t>& shape, const QString& tensor);
/// Little-endian values as float32. Whole numbers, which only count things, become zeros.
std::vector<float> toFloats(const QString& type, QByteArrayView bytes);

} // namespace histolens
