#include "app/options.h"

#include "core/base/text.h"
#include "core/slide/geometry.h"

namespace histolens {

CLI::Option* addText(CLI::App& command, const std::string& name, QString& value, const std::string& help)
{
    return command.add_option_function<std::string>(
        name, [&value](const std::string& text) { value = QString::fromStdString(text); }, help);
}

CLI::Option* addTexts(CLI::App& command, const std::string& name, QStringList& values, const std::string& help)
{
    auto* option = command.add_option(
        name,
        [&values](const CLI::results_t& texts) {
            for (const std::string& text : texts) {
                values.append(QString::fromStdString(text));
            }
            return true;
        },
        help);
    return option->expected(1, -1)->allow_extra_args()->type_name("PATH");
}

CLI::Option* addNumber(CLI::App& command, const std::string& name, std::optional<double>& value, double low,
                       double high, const std::string& help)
{
    const auto parse = [&value, name, low, high](const std::string& text) {
        value = parseNumber(QString::fromStdString(text));
        if (!value || *value < low || *value > high) {
            throw CLI::ValidationError(name,
                                       QString("must be a number from %1 to %2").arg(low).arg(high).toStdString());
        }
    };
    return command.add_option_function<std::string>(name, parse, help)->type_name("NUMBER");
}

CLI::Option* addMpp(CLI::App& command, const std::string& name, std::optional<double>& value, const std::string& help)
{
    return addNumber(command, name, value, Mpp::least, Mpp::most, help);
}

void addUnusedSeed(CLI::App& command)
{
    command.add_option("--seed", "Has no effect: this command makes no random choices")->check(CLI::NonNegativeNumber);
}

void addPrecision(CLI::App& command, Precision& precision)
{
    using enum Precision;
    addChoice<Precision>(command, "--precision", precision,
                         {{"auto", Auto}, {"float32", Float32}, {"bf16", Bf16}, {"int8", Int8}},
                         "Arithmetic (default: auto, the fastest that is accurate here)");
}

void addComputeOptions(CLI::App& command, Precision& precision, int& threads)
{
    addPrecision(command, precision);
    command.add_option("--device", "Where the network runs")->check(CLI::IsMember({"auto", "cpu"}, CLI::ignore_case));
    addThreads(command, threads);
}

void addThreads(CLI::App& command, int& threads)
{
    command.add_option("--threads", threads, "Threads to use (default: one per core)")->check(CLI::Range(1, 1024));
}

CLI::Option* addWorkspace(CLI::App& command, QString& folder)
{
    return addText(command, "--workspace", folder,
                   "The folder for your work in the viewer (default: the one used last)")
        ->type_name("DIR");
}

void addJson(CLI::App& command, bool& json)
{
    command.add_flag("--json", json, "Print the result as one JSON document");
}

} // namespace histolens
