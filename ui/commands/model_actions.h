#pragma once

#include "core/model/library.h"
#include "ui/workbench.h"

namespace histolens {

// What several menus and panels do with models. Each runs in the background.

/// Asks for whatever the model's files leave open.
void addToLibrary(Workbench& bench, const ModelAddition& addition,
                  const std::function<void(const ModelSummary&)>& onAdded = {});

enum class ModelUse : std::uint8_t { Choose, Scan, Compare };

/// Asks first for a scale, if the model has none.
void useModel(Workbench& bench, const ModelSummary& model, ModelUse use, const ModelSettings& settings = {});
/// Brings a panel forward.
void showPanel(Workbench& bench, const QString& title);

} // namespace histolens
