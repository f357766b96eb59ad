#pragma once

#include "core/detect/heatmap.h"
#include "core/model/model.h"

namespace histolens {

/// For each cell of a block, one more than the index of its likeliest class; 0 where it has no scores.
/// Empty for a block without any. The model maps all of its classes.
cv::Mat1b likeliestClasses(const ClassMaps& maps, const Model& model, int block);

} // namespace histolens
