#include "app/commands.h"
#include "app/console.h"
#include "app/model_options.h"
#include "app/options.h"
#include "core/embed/embed.h"
#include <QJsonArray>

namespace histolens {

namespace {

struct EmbedArguments {
    EmbedOptions options;
    ModelChoice model;
    nn::Pool pool = nn::Pool::Mean;
    bool json = false;
};

void embed(const EmbedArguments& arguments)
{
    const Model encoder = loadEncoder(arguments.model.source, arguments.model.settings, arguments.pool);
    const EmbedOutcome outcome = embedToFile(encoder, arguments.options, consoleJob());
    std::ranges::for_each(outcome.errors, printNotice);
    if (outcome.unreadableTiles > 0) {
        printNotice(QString("%1 tile(s) are unreadable, and have no row").arg(outcome.unreadableTiles));
    }
    const qint64 width = nn::featureCount(encoder.layout, encoder.pool);
    printResult(arguments.json,
                QJsonObject{{"rows", outcome.rows},
                            {"features", width},
                            {"precision", nameOf(outcome.precision)},
                            {"out", arguments.options.out},
                            {"unreadable_tiles", outcome.unreadableTiles},
                            {"errors", QJsonArray::fromStringList(outcome.errors)}},
                QString("Wrote %1 × %2 features, computed in %3, to ")
                        .arg(outcome.rows)
                        .arg(width)
                        .arg(nameOf(outcome.precision)) +
                    arguments.options.out);
    if (!outcome.errors.isEmpty()) {
        throw CLI::RuntimeError();
    }
}

} // namespace

void addEmbedCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<EmbedArguments>();
    EmbedOptions& options = arguments->options;
    CLI::App& command = *program.add_subcommand("embed", "Turn a slide's tissue, or images, into features");
    addTexts(command, "inputs", options.inputs, "One slide, or images and folders of them")->required();
    addText(command, "--out", options.out, "The feature file to write")->type_name("H5")->required();
    addMpp(command, "--mpp", options.mpp, "The input's scale in µm/px; images without one are resized whole");
    addModel(command, arguments->model, "the bundled encoder");
    addPool(command, arguments->pool);
    addStride(command, arguments->model.settings);
    addComputeOptions(command, options.precision, options.threads);
    addUnusedSeed(command);
    addJson(command, arguments->json);
    command.callback([arguments] { embed(*arguments); });
}

} // namespace histolens
