#pragma once

#include "core/model/model.h"
#include "core/nn/learner.h"

namespace histolens {

/// A model as a learner takes it. Its weights may be null.
inline nn::NetworkSpec specOf(const Model& model, bool keepsHead)
{
    return {.layout = model.layout,
            .normalisation = model.normalisation,
            .windowPx = model.windowPx,
            .pool = model.pool,
            .classes = model.classes.size(),
            .weights = model.weights,
            .keepsHead = keepsHead};
}

} // namespace histolens
