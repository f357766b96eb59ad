#pragma once

#include "core/evaluate/evaluation.h"

namespace histolens {

QJsonObject toJson(const Evaluation& evaluation);
/// A few lines for people.
QString summaryText(const Evaluation& evaluation);
/// The figures, the curves and the lists of mistakes. Throws Error.
void writeEvaluation(const QString& folder, const Evaluation& evaluation);

} // namespace histolens
