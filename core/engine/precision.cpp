#include "core/engine/precision.h"

#include <dnnl.hpp>

namespace histolens {
namespace {

/// oneDNN's constant for an instruction set holds the bits of all the sets that it includes.
bool hasInstructions(dnnl::cpu_isa wanted)
{
    const auto bits = static_cast<unsigned>(wanted);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

} // namespace

QString nameOf(Precision precision)
{
    switch (precision) {
    case Precision::Float32:
        return "float32";
    case Precision::Bf16:
        return "bf16";
    case Precision::Int8:
        return "int8";
    case Precision::Auto:
        break;
    }
    return "auto";
}

Precision precisionNamed(const QString& name)
{
    for (const Precision precision : {Precision::Float32, Precision::Bf16, Precision::Int8}) {
        if (name == nameOf(precision)) {
            return precision;
        }
    }
    return Precision::Auto;
}

bool hasFastBf16()
{
    return hasInstructions(dnnl::cpu_isa::avx512_core_bf16);
}

bool hasWideInt8Sums()
{
    return hasInstructions(dnnl::cpu_isa::avx512_core_vnni) || hasInstructions(dnnl::cpu_isa::avx2_vnni);
}

} // namespace histolens
