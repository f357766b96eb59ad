#pragma once

#include "core/evaluate/slide_truth.h"
#include "core/model/model.h"
#include "core/train/trainer.h"
#include <CLI/CLI.hpp>

namespace histolens {

// What train, pretrain and evaluate share.

void addRunOptions(CLI::App& command, RunOptions& options);
void addTruthOptions(CLI::App& command, TruthOptions& options);

/// Prints notes, and a line at each milestone.
TrainingHooks consoleHooks();
void printTrained(bool json, const Model& model);

} // namespace histolens
