#pragma once

#include <QString>
#include <cstdint>

namespace histolens {

enum class Precision : std::uint8_t { Auto, Float32, Bf16, Int8 };

QString nameOf(Precision precision);

/// Auto for a name that is none of the others.
Precision precisionNamed(const QString& name);

/// Whether this processor has bf16 instructions; emulating them is slower than float32.
bool hasFastBf16();

/// Whether this processor sums int8 products in 32 bits. Others saturate at 16.
bool hasWideInt8Sums();

} // namespace histolens
