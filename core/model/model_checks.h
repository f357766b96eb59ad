#pragma once

#include "core/model/model.h"

namespace histolens {

// These throw std::invalid_argument with the cause.

/// That the tensors are finite, and fit the layout and the classes.
void checkTensors(const Model& model);
/// Puts into the model whatever the settings say, and checks the result.
void applySettings(Model& model, const ModelSettings& settings);

} // namespace histolens
