#pragma once

#include "core/train/pretrain.h"
#include "core/train/train_detector.h"
#include "ui/workbench.h"

namespace histolens {

// Each returns nothing, or false, if the user gives up. The models go into the library.

std::optional<TrainOptions> askForDetector(Workbench& bench);
std::optional<PretrainOptions> askForAutoencoder(Workbench& bench);
/// Adds to `roles` what these annotation classes mean.
bool askForRoles(QWidget& parent, const QStringList& classes, ClassRoles& roles);

} // namespace histolens
