#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "core/report/classify_images.h"

#include "app/model_options.h"
#include <QJsonArray>
#include <QJsonObject>

namespace histolens {
namespace {

struct ClassifyArguments {
    ClassifyOptions options;
    ModelChoice model;
    bool json = false;
};

void classify(const ClassifyArguments& arguments)
{
    const ClassifyOutcome outcome = classifyImages(arguments.model.load(), arguments.options, consoleJob());
    for (const QString& error : outcome.errors) {
        printNotice(error);
    }
    const QString precision = nameOf(outcome.precision);
    printResult(arguments.json,
                QJsonObject{{"images", outcome.scored},
                            {"precision", precision},
                            {"out", arguments.options.out},
                            {"errors", QJsonArray::fromStringList(outcome.errors)}},
                QString("Scored %1 image(s) in %2, into ").arg(outcome.scored).arg(precision) + arguments.options.out);
    if (!outcome.errors.isEmpty()) {
        throw CLI::RuntimeError();
    }
}

} // namespace

void addClassifyCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ClassifyArguments>();
    ClassifyOptions& options = arguments->options;
    CLI::App& command = *program.add_subcommand("classify", "Score each image");
    addTexts(command, "images", options.inputs, "Images, or folders to search for them")->required();
    addText(command, "--out", options.out, "The table to write")->type_name("CSV")->required();
    addMpp(command, "--mpp", options.mpp, "The images' scale in µm/px; their centres are then scored at the model's");
    addModel(command, arguments->model);
    addOrientations(command, arguments->model.settings);
    addUnusedSeed(command);
    addComputeOptions(command, options.precision, options.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { classify(*arguments); });
}

} // namespace histolens
