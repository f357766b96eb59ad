#pragma once

#include "core/annotation/shape.h"
#include "core/detect/findings.h"

namespace histolens {

/// The candidates of a scan as model-made shapes, with their measurements.
ShapeList candidateShapes(const std::vector<Candidate>& candidates, const QString& className);

} // namespace histolens
