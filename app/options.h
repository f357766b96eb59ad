#pragma once

#include "core/engine/precision.h"

#include <CLI/CLI.hpp>
#include <QStringList>
#include <optional>

// Options that several commands share.
namespace histolens {

CLI::Option* addText(CLI::App& command, const std::string& name, QString& value, const std::string& help);
CLI::Option* addTexts(CLI::App& command, const std::string& name, QStringList& values, const std::string& help);

/// A number within a range, typed with a decimal point or comma.
CLI::Option* addNumber(CLI::App& command, const std::string& name, std::optional<double>& value, double low,
                       double high, const std::string& help);

CLI::Option* addMpp(CLI::App& command, const std::string& name, std::optional<double>& value, const std::string& help);
CLI::Option* addModel(CLI::App& command, QString& path);
void addComputeOptions(CLI::App& command, Precision& precision, int& threads);
CLI::Option* addWorkspace(CLI::App& command, QString& folder);
void addThreads(CLI::App& command, int& threads);
void addJson(CLI::App& command, bool& json);

} // namespace histolens
