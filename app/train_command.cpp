#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "app/training_options.h"
#include "core/train/train_detector.h"

namespace histolens {

namespace {

struct TrainArguments {
    TrainOptions options;
    bool json = false;
};

void train(const TrainArguments& arguments)
{
    const TrainOptions& options = arguments.options;
    if (options.patches.isEmpty() == (options.truth.slides.isEmpty() && options.truth.workspace.isEmpty())) {
        throw Error("give either --patches, or --slides or --workspace");
    }
    printTrained(arguments.json, trainDetector(options, consoleJob(), consoleHooks()));
}

void addNetworkOptions(CLI::App& command, TrainOptions& options)
{
    using enum Architecture;
    addChoice<std::optional<Architecture>>(command, "--arch", options.architecture,
                                           {{"invariant", Invariant}, {"resnet18", ResNet18}, {"resnet34", ResNet34}},
                                           "The architecture (default: invariant; resnet18 for the paper's recipe)");
    addText(command, "--from", options.from, "A model to start from")->type_name("MODEL");
    command.add_option("--sets", options.sets, "The invariant network's filter sets (default: 4 8 16)")
        ->check(CLI::Range(1, 128));
    addMpp(command, "--model-mpp", options.modelMpp, "The scale that the model works at (default: the patches')");
    command.add_option("--window", options.windowPx, "The side of a ResNet's or ViT's window")
        ->check(CLI::Range(32, Model::maxWindowPx));
    command.add_option("--labelled-px", options.labelledPx, "Side of the central square that a label describes")
        ->check(CLI::Range(1, Model::maxWindowPx));
    addText(command, "--scope", options.scope, "A sentence for users on what the model knows");
}

} // namespace

void addTrainCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<TrainArguments>();
    TrainOptions& options = arguments->options;
    CLI::App& command = *program.add_subcommand("train", "Train a detector on annotated slides or labelled patches");
    addText(command, "--out", options.run.out, "The model file to write")->type_name("FILE")->required();
    addText(command, "--patches", options.patches,
            "Exported ROIs, one folder of images per class, or PatchCamelyon's HDF5 files")
        ->type_name("DIR");
    addText(command, "--positive", options.positive,
            "The patches' tumour class, unless it is named 1, tumor or tumour");
    addTruthOptions(command, options.truth);
    addChoice<std::optional<bool>>(command, "--outlines", options.hasCompleteOutlines,
                                   {{"complete", true}, {"partial", false}},
                                   "Whether all tumour on your slides is outlined");
    addMpp(command, "--mpp", options.mpp, "The scale in µm/px of the patches and slides that state none");
    addText(command, "--valid", options.valid, "Patches or slides of other cases, to choose the model")
        ->type_name("DIR");
    addTexts(command, "--unlabelled", options.unlabelled, "Slides or images for the contrastive loss alone");
    addNetworkOptions(command, options);
    addChoice<bool>(command, "--recipe", options.followsPaper, {{"default", false}, {"paper", true}},
                    "Ours, or exactly Zheng et al.'s");
    addNumber(command, "--gamma", options.gamma, 0, 100,
              "The weight of the contrastive loss (default: 1 with --unlabelled or the paper's recipe, else 0)");
    addText(command, "--teacher", options.teacher, "A stronger detector whose scores to learn, in place of the labels")
        ->type_name("MODEL");
    command.add_flag("--mine", options.mines, "Dwell on hard negatives, and on the candidates rejected in --workspace");
    addRunOptions(command, options.run);
    addJson(command, arguments->json);
    command.callback([arguments] { train(*arguments); });
}

} // namespace histolens
