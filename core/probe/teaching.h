#pragma once

#include "core/annotation/shape.h"
#include "core/embed/feature_set.h"
#include "core/model/model.h"

namespace histolens {

/// What a linear probe makes of a slide's tiles, from the few that annotations mark.
struct Lesson {
    Model head;                 ///< see fitHead; it has no classes until two are marked
    std::vector<int> marks;     ///< how many tiles each class has
    std::vector<int> classes;   ///< for each tile, the likeliest
    std::vector<int> uncertain; ///< unmarked tiles, the least certain first
};

Lesson teach(const FeatureSet& tiles, const Model& encoder, const ShapeList& shapes);

} // namespace histolens
