#include "app/commands.h"
#include "app/console.h"
#include "app/model_options.h"
#include "app/options.h"
#include "core/base/text.h"
#include "core/model/catalogue.h"
#include "core/model/library.h"
#include <QCoreApplication>
#include <QJsonArray>

namespace histolens {

namespace {

struct ModelsArguments {
    ModelAddition addition;
    bool json = false;
};

QJsonObject toJson(const ModelSummary& model)
{
    const auto known = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    return {{"name", model.name},
            {"architecture", known(model.architecture)},
            {"source", known(model.source)},
            {"mpp", model.mpp > 0 ? model.mpp : QJsonValue()},
            {"window_px", model.windowPx},
            {"classes", QJsonArray::fromStringList(model.classes)},
            {"positive", known(model.positive)},
            {"path", model.path},
            {"bytes", model.bytes}};
}

void list(bool json)
{
    QJsonArray models;
    QJsonArray suggested;
    QStringList lines;
    for (const ModelSummary& model : listModels()) {
        models.append(toJson(model));
        lines.append(model.name + ": " + model.description());
    }
    lines.append("\nOn the hub, for `histolens models add`:");
    for (const CatalogueEntry& entry : catalogue()) {
        suggested.append(QJsonObject{
            {"name", entry.name}, {"mpp", entry.mpp}, {"megabytes", entry.megabytes}, {"licence", entry.licence}});
        lines.append(entry.name + ": " + entry.description() + ". " + entry.scope);
    }
    printResult(json, QJsonObject{{"models", models}, {"catalogue", suggested}}, lines.join('\n'));
}

void add(const ModelsArguments& arguments)
{
    int count = 1;
    std::string name = "histolens";
    std::array<char*, 2> values{name.data(), nullptr};
    const QCoreApplication application(count, values.data()); // the network needs its events
    const ModelSummary model = addModel(arguments.addition, consoleJob());
    if (model.mpp == 0) {
        printNotice(
            "the model has no scale, so it can take images but no slide; give it with --model-mpp, now or then");
    }
    if (!model.classes.isEmpty() && model.positive.isEmpty()) {
        printNotice("no class is named 1, tumor or tumour, so scans give maps but no candidates; --positive names one");
    }
    printResult(arguments.json, toJson(model), "Added " + model.name + ": " + model.description());
}

void addTriple(CLI::App& command, const std::string& name, std::vector<float>& values, const std::string& help)
{
    const auto parse = [&values](const std::vector<std::string>& texts) {
        values = parseChannels(texts | std::views::transform(QString::fromStdString) | std::ranges::to<QStringList>());
    };
    command.add_option_function<std::vector<std::string>>(name, parse, help)->expected(1, 3)->type_name("R G B");
}

} // namespace

void addModelsCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ModelsArguments>();
    CLI::App& command = *program.add_subcommand("models", "List, add or remove models in your library");
    command.require_subcommand(1);

    CLI::App& listing = *command.add_subcommand("list", "Show the library, and suggest models from the hub");
    addJson(listing, arguments->json);
    listing.callback([arguments] { list(arguments->json); });

    ModelAddition& addition = arguments->addition;
    ModelSettings& settings = addition.settings;
    CLI::App& adding = *command.add_subcommand("add", "Import a model, or change the settings of one in the library");
    addText(adding, "source", addition.source, "A file, a folder, or a name on the hub such as facebook/dinov2-small")
        ->required();
    addText(adding, "--name", addition.name, "Its name in the library");
    addModelBasics(adding, settings);
    addTriple(adding, "--mean", settings.mean, "Subtracted from pixels of 0 to 1");
    addTriple(adding, "--std", settings.deviation, "What they are then divided by");
    adding.add_option("--window", settings.windowPx, "The side of its input in pixels")
        ->check(CLI::Range(8, Model::maxWindowPx));
    adding.add_option("--heads", settings.heads, "A ViT's number of attention heads")->check(CLI::Range(1, 1024));
    addTexts(adding, "--classes", settings.classes, "The names of its outputs, in order")
        ->type_name("NAME")
        ->delimiter(',');
    adding.add_flag("--replace", addition.replaces, "Replace another model of that name");
    addJson(adding, arguments->json);
    adding.callback([arguments] { add(*arguments); });

    CLI::App& removing = *command.add_subcommand("remove", "Delete a model from the library");
    addText(removing, "name", addition.name, "Its name")->required();
    removing.callback([arguments] { removeModel(arguments->addition.name); });
}

} // namespace histolens
