#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "app/training_options.h"
#include "core/evaluate/evaluation_files.h"

namespace histolens {

namespace {

struct EvaluateArguments {
    EvaluateOptions options;
    QString out;
    bool json = false;
};

void run(const EvaluateArguments& arguments)
{
    const Evaluation evaluation = evaluate(arguments.options, consoleJob());
    std::ranges::for_each(evaluation.notices, printNotice);
    if (!arguments.out.isEmpty()) {
        writeEvaluation(arguments.out, evaluation);
    }
    printResult(arguments.json, toJson(evaluation), summaryText(evaluation));
}

} // namespace

void addEvaluateCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<EvaluateArguments>();
    EvaluateOptions& options = arguments->options;
    CLI::App& command =
        *program.add_subcommand("evaluate", "Score detections by Camelyon16's FROC and by slide-level AUC");
    addText(command, "--detections", options.detections, "The results of detect, or one CSV for each slide")
        ->type_name("DIR")
        ->required();
    addTruthOptions(command, options.truth);
    addMpp(command, "--mpp", options.mpp, "The scale in µm/px of the slides for which no result or file gives one");
    addText(command, "--out", arguments->out, "Receives the curves, the missed lesions and the false positives")
        ->type_name("DIR");
    command.add_option("--seed", options.seed, "Seed of the bootstrap")->capture_default_str();
    addThreads(command, options.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
