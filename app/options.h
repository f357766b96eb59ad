#pragma once

#include "core/engine/precision.h"

#include <CLI/CLI.hpp>
#include <QStringList>
#include <optional>
#include <ranges>

// Options that several commands share.
namespace histolens {

CLI::Option* addText(CLI::App& command, const std::string& name, QString& value, const std::string& help);
CLI::Option* addTexts(CLI::App& command, const std::string& name, QStringList& values, const std::string& help);

/// A number within a range, typed with a decimal point or comma.
CLI::Option* addNumber(CLI::App& command, const std::string& name, std::optional<double>& value, double low,
                       double high, const std::string& help);

CLI::Option* addMpp(CLI::App& command, const std::string& name, std::optional<double>& value, const std::string& help);
/// One of some words, in any letter case.
template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Value& value,
                       const std::map<std::string, Value>& choices, const std::string& help)
{
    const auto words = std::views::keys(choices) | std::ranges::to<std::vector>();
    return command
        .add_option_function<std::string>(
            name, [&value, choices](const std::string& word) { value = choices.at(word); }, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case));
}

void addUnusedSeed(CLI::App& command);
void addPrecision(CLI::App& command, Precision& precision);
void addComputeOptions(CLI::App& command, Precision& precision, int& threads);
CLI::Option* addWorkspace(CLI::App& command, QString& folder);
void addThreads(CLI::App& command, int& threads);
void addJson(CLI::App& command, bool& json);

} // namespace histolens
