#include "app/commands.h"
#include "app/console.h"
#include "app/model_options.h"
#include "app/options.h"
#include "core/base/files.h"
#include "core/probe/probe_files.h"

namespace histolens {

namespace {

struct ProbeArguments {
    ProbeOptions options;
    ModelChoice model;
    nn::Pool pool = nn::Pool::Mean;
    QString predictions;
    bool json = false;
};

QString reportOf(const ProbeResult& result)
{
    QStringList lines{protocolText(result), "Weighted F1 " + spreadText(result.weightedF1),
                      "AUC " + spreadText(result.auc), "Each class's F1, and how often it was taken for each class:"};
    const cv::Mat1i counts = result.confusion();
    const qsizetype width = std::ranges::max(result.classes, {}, &QString::size).size();
    for (int label = 0; label < counts.rows; ++label) {
        QString& line =
            lines.emplace_back("  " + result.classes[label].leftJustified(width + 2) + spreadText(result.f1[label]));
        std::for_each_n(counts[label], counts.cols, [&](int count) { line += QString(" %1").arg(count, 6); });
    }
    return lines.join('\n');
}

void run(const ProbeArguments& arguments)
{
    const Model encoder = loadEncoder(arguments.model.source, arguments.model.settings, arguments.pool);
    if (!arguments.predictions.isEmpty()) {
        requireWritable(arguments.predictions);
    }
    const ProbeResult result = probe(encoder, arguments.options, consoleJob());
    if (!arguments.predictions.isEmpty()) {
        writeFile(arguments.predictions, predictionTable(result));
    }
    const bool listsSlides = result.hasSlides && arguments.predictions.isEmpty();
    printResult(arguments.json, toJson(result),
                reportOf(result) + (listsSlides ? "\n\n" + predictionTable(result).trimmed() : ""));
}

} // namespace

void addProbeCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ProbeArguments>();
    ProbeOptions& options = arguments->options;
    CLI::App& command =
        *program.add_subcommand("probe", "Fit and measure a classifier on an encoder's frozen features");
    addText(command, "examples", options.source.path,
            "Class folders, a CSV of paths and labels, BRACS, BACH, exported ROIs, or a workspace")
        ->required();
    addMpp(command, "--mpp", options.source.mpp, "The scale in µm/px of the examples for which no table gives one");
    addChoice<bool>(command, "--bracs-classes", options.source.mergesBracs, {{"3", true}, {"7", false}},
                    "BRACS as three types, or seven subtypes (default)");
    addModel(command, arguments->model, "the bundled encoder");
    addPool(command, arguments->pool);
    command.add_flag("--tiled", options.embedding.isTiled,
                     "Cover each ROI with tiles at the model's scale, rather than resize it whole");
    addChoice<HeadKind>(command, "--head", options.head, {{"mlp", HeadKind::Mlp}, {"linear", HeadKind::Linear}},
                        "One hidden layer (default), or none");
    addChoice<std::optional<Splitting>>(
        command, "--split", options.splitting,
        {{"grouped", Splitting::Grouped}, {"random", Splitting::Random}, {"official", Splitting::Official}},
        "How to split (default: grouped where slides or patients are known)");
    command.add_option("--repeats", options.repeats, "How many splits to average over")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    command.add_option("--seed", options.seed, "Seed of all random choices")->capture_default_str();
    addText(command, "--out", options.out, "Save the classifier as a model")->type_name("FILE");
    addText(command, "--predictions", arguments->predictions, "Write each example's held-out prediction")
        ->type_name("CSV");
    addComputeOptions(command, options.embedding.precision, options.embedding.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
