#pragma once

#include "core/probe/probe.h"

namespace histolens {

QJsonObject toJson(const ProbeResult& result);
/// How the examples were split, in a sentence.
QString protocolText(const ProbeResult& result);
/// Such as "0.912 ± 0.014".
QString spreadText(const Spread& spread);
/// For each item, its class and what it was taken for while it was held out.
QByteArray predictionTable(const ProbeResult& result);

} // namespace histolens
