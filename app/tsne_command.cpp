#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "core/base/files.h"
#include "core/embed/feature_set.h"
#include "core/embed/tsne.h"
#include <QJsonObject>

namespace histolens {

namespace {

struct TsneArguments {
    QString input;
    QString out;
    std::optional<double> perplexity;
    TsneOptions options;
    bool json = false;
};

void run(TsneArguments& arguments)
{
    const FeatureSet features = readFeatures(arguments.input);
    requireWritable(arguments.out);
    arguments.options.perplexity = arguments.perplexity.value_or(arguments.options.perplexity);
    writeFile(arguments.out, layoutTable(tsne(features.rows, arguments.options, consoleJob())));
    printResult(arguments.json, QJsonObject{{"rows", features.rows.rows}, {"out", arguments.out}},
                QString("Wrote %1 points to ").arg(features.rows.rows) + arguments.out);
}

} // namespace

void addTsneCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<TsneArguments>();
    CLI::App& command = *program.add_subcommand("tsne", "Lay features out in two dimensions");
    addText(command, "features", arguments->input, "An HDF5 file with a data set named features")->required();
    addText(command, "--out", arguments->out, "The table to write")->type_name("CSV")->required();
    addNumber(command, "--perplexity", arguments->perplexity, TsneOptions::leastPerplexity, TsneOptions::mostPerplexity,
              "About how many neighbours each point keeps (default: 30)");
    command.add_option("--seed", arguments->options.seed, "Seed of the starting layout")->capture_default_str();
    addThreads(command, arguments->options.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
