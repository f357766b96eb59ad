#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "app/training_options.h"
#include "core/image/image_file.h"
#include "core/train/pretrain.h"

namespace histolens {

namespace {

struct PretrainArguments {
    PretrainOptions options;
    QString preview;
    bool json = false;
};

void run(const PretrainArguments& arguments)
{
    if (arguments.preview.isEmpty() == arguments.options.run.out.isEmpty()) {
        throw Error("give either --out to train, or --preview to look at the regions");
    }
    if (arguments.preview.isEmpty()) {
        printTrained(arguments.json, pretrain(arguments.options, consoleJob(), consoleHooks()));
        return;
    }
    writeImage(arguments.preview, previewRegions(arguments.options, consoleJob()));
    printResult(arguments.json, QJsonObject{{"preview", arguments.preview}}, "Wrote " + arguments.preview + '.');
}

} // namespace

void addPretrainCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<PretrainArguments>();
    PretrainOptions& options = arguments->options;
    CLI::App& command =
        *program.add_subcommand("pretrain", "Train a masked autoencoder on unlabelled slides or images");
    addTexts(command, "inputs", options.inputs, "Slides or images, or folders of them")->required();
    addText(command, "--out", options.run.out, "The encoder to write")->type_name("FILE");
    addText(command, "--preview", arguments->preview, "Only write a picture of kept and rejected regions")
        ->type_name("PNG");
    addMpp(command, "--mpp", options.mpp, "The scale in µm/px of the images and slides that state none");
    addText(command, "--rois", options.rois, "Annotated ROIs, whose sizes the regions follow")->type_name("DIR");
    addNumber(command, "--side", options.side, 16, 1e5,
              "The regions' mean side in level-0 pixels (default: a window at the model's scale)");
    addNumber(command, "--side-deviation", options.sideDeviation, 0, 1e5,
              "Its standard deviation (default: a fifth of it)");
    addNumber(command, "--variation", options.leastVariation, 0, 10,
              "A region is kept if its grey values' deviation over their mean is above this (default: 0.05)");
    addChoice<std::optional<Preset>>(command, "--preset", options.preset,
                                     {{"small", Preset::Small}, {"tiny", Preset::Tiny}, {"micro", Preset::Micro}},
                                     "ViT-S/16 (default), or one of two that a processor can train");
    addText(command, "--from", options.from, "A ViT to go on from")->type_name("MODEL");
    addMpp(command, "--model-mpp", options.modelMpp,
           "The scale that the encoder works at (default: the images', or 0.5 for slides)");
    addNumber(command, "--masked", options.maskedShare, 0.05, 0.95,
              "The share of patches that are hidden (default: 0.75)");
    addText(command, "--scope", options.scope, "A sentence for users on what the encoder has seen");
    addRunOptions(command, options.run);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
