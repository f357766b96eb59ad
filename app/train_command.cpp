#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "core/train/train_detector.h"

namespace histolens {
namespace {

struct Arguments {
    TrainOptions options;

    bool json = false;
};

void report(const TrainingPoint& point)
{
    QString line = QString("step %1, loss %2").arg(point.step).arg(point.loss, 0, 'f', 4);
    if (point.validationAuc) {
        line += QString(", validation AUC %1").arg(*point.validationAuc, 0, 'f', 4);
    }
    printNotice(line);
}

void train(const Arguments& arguments)
{
    const TrainOptions& options = arguments.options;

    const Model model = trainDetector(options, consoleJob(), report);
    if (model.provenance["validation_auc"].isNull()) {
        printNotice("no --valid folder or spare slide validates the model, so the last weights are kept and their "
                    "accuracy is not measured");
    }
    QJsonObject result = model.provenance;
    result["model"] = options.out;
    printResult(arguments.json, result,
                QString("Wrote %1, from step %2.").arg(options.out, QString::number(result["kept_step"].toInt())));
}

} // namespace

void addTrainCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    TrainOptions& options = arguments->options;
    CLI::App& command = *program.add_subcommand("train", "Train a detector on folders of labelled patches");
    addText(command, "--patches", options.patches, "Exported ROIs, or one folder of images per class")
        ->type_name("DIR")
        ->required();
    addMpp(command, "--mpp", options.mpp, "The patches' scale in µm/px, unless a manifest gives it");
    addText(command, "--out", options.out, "The model file to write")->type_name("FILE")->required();
    addText(command, "--valid", options.valid, "Class folders from other slides, to choose the model")
        ->type_name("DIR");
    addText(command, "--positive", options.positive, "The tumour class, unless it is named 1, tumor or tumour");
    addText(command, "--scope", options.scope, "A sentence for users on what the model knows");
    addMpp(command, "--model-mpp", options.modelMpp, "The scale that the model works at (default: the patches')");
    command.add_option("--labelled-px", options.labelledPx, "Side of the central square that a label describes")
        ->check(CLI::Range(1, nn::InvariantLayout::windowPx))
        ->capture_default_str();
    command.add_option("--arch", "The architecture")->check(CLI::IsMember({"invariant"}));
    command.add_option("--sets", options.layout.sets, "Filter sets in the stem and the two blocks (default: 4 8 16)")
        ->check(CLI::Range(1, 128));
    command.add_option("--steps", options.steps, "Batches to learn from")
        ->check(CLI::Range(1, 100'000'000))
        ->capture_default_str();
    command.add_option("--batch", options.batch, "Patches in a batch")
        ->check(CLI::Range(2, 4096))
        ->capture_default_str();
    command.add_option("--seed", options.seed, "Seed of all random choices")->capture_default_str();
    addComputeOptions(command, options.precision, options.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { train(*arguments); });
}

} // namespace histolens
