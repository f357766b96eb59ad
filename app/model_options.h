#pragma once

#include "core/model/model.h"
#include <CLI/CLI.hpp>

namespace histolens {

/// The model that a command was asked to use.
struct ModelChoice {
    QString source;
    ModelSettings settings;

    Model load() const { return loadModel(source, settings); }
};

/// --model, with the settings that are often given along with it.
std::vector<CLI::Option*> addModel(CLI::App& command, ModelChoice& choice,
                                   const std::string& byDefault = "the bundled lymph-node detector");
std::vector<CLI::Option*> addModelBasics(CLI::App& command, ModelSettings& settings);
CLI::Option* addStride(CLI::App& command, ModelSettings& settings);
CLI::Option* addOrientations(CLI::App& command, ModelSettings& settings);
CLI::Option* addPool(CLI::App& command, nn::Pool& pool);

} // namespace histolens
