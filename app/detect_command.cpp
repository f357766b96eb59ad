#include "app/detect_command.h"

#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"

#include <QJsonArray>

namespace histolens {
namespace {

void report(const SlideOutcome& outcome, bool json)
{
    const QJsonObject& summary = outcome.summary;
    if (summary.isEmpty()) {
        printNotice(outcome.error);
        return;
    }
    if (const double lost = summary["unreadable_mm2"].toDouble(); lost > 0) {
        printNotice(outcome.slide + QString(": %1 tile(s) are unreadable, so %2 mm² was not analysed")
                                        .arg(summary["unreadable_tiles"].toInt())
                                        .arg(lost, 0, 'g', 3));
    } else if (summary["analysed_mm2"].toDouble() == 0) {
        printNotice(outcome.slide + ": no tissue was found, so nothing was analysed");
    }
    if (!json && summary["score"].isNull()) {
        printLine(outcome.slide +
                  QString(": %1 mm² mapped, results in ").arg(summary["analysed_mm2"].toDouble(), 0, 'f', 1) +
                  outcome.folder);
    } else if (!json) {
        printLine(outcome.slide +
                  QString(": %1 candidate(s) in %2 mm², slide score %3, results in ")
                      .arg(summary["candidates"].toInt())
                      .arg(summary["analysed_mm2"].toDouble(), 0, 'f', 1)
                      .arg(summary["score"].toDouble(), 0, 'f', 2) +
                  outcome.folder);
    }
}

} // namespace

void runDetect(const DetectArguments& arguments)
{
    QJsonArray slides;
    bool anyFailed = false;
    QString notice;
    const Model model = arguments.model.load();
    if (!model.findsTumour() && !model.classes.isEmpty()) {
        printNotice(
            "no class is named 1, tumor or tumour, so there are maps but no candidates; --positive names one of " +
            model.classes.mid(0, 20).join(", "));
    }
    detectSlides(model, arguments.options, consoleJob(), [&](const SlideOutcome& outcome) {
        report(outcome, arguments.json);
        QJsonObject entry = outcome.summary;
        const bool failed = entry.isEmpty();
        anyFailed |= failed;
        notice = outcome.summary["notice"].toString(notice);
        entry["path"] = outcome.slide;
        entry[failed ? "error" : "folder"] = failed ? outcome.error : outcome.folder;
        slides.append(entry);
    });
    if (arguments.json || !notice.isEmpty()) {
        printResult(arguments.json, QJsonObject{{"slides", slides}}, notice);
    }
    if (anyFailed) {
        throw CLI::RuntimeError();
    }
}

void addDetectOptions(CLI::App& command, DetectArguments& arguments)
{
    DetectOptions& options = arguments.options;
    addModel(command, arguments.model);
    addStride(command, arguments.model.settings);
    addOrientations(command, arguments.model.settings);
    addText(command, "--region", options.region,
            "Scan only the areas in this annotation file, or X,Y,WIDTH,HEIGHT in level-0 pixels");
    addNumber(command, "--threshold", options.threshold, OperatingPoint::leastThreshold, OperatingPoint::mostThreshold,
              "Least score of a finding (default: the model's)");
    addNumber(command, "--smoothing", options.smoothingUm, 0, OperatingPoint::maxSmoothingUm,
              "Gaussian σ in µm; 0 keeps the raw map (default: the model's)");
    addNumber(command, "--nms-radius", options.nmsRadiusUm, leastNmsRadiusUm, maxNmsRadiusUm,
              "Least distance between points in µm (default: " + std::to_string(qRound(defaultNmsRadiusUm)) + ")");
    addComputeOptions(command, options.precision, options.threads);
    addUnusedSeed(command);
    addJson(command, arguments.json);
}

void addDetectCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<DetectArguments>();
    CLI::App& command =
        *program.add_subcommand("detect", "Scan slides for lymph-node metastases, or with any classifier");
    addTexts(command, "slides", arguments->options.inputs, "Slides, or folders to search for them")->required();
    addText(command, "--out", arguments->options.out, "Receives a folder for each slide")->type_name("DIR")->required();
    addMpp(command, "--mpp", arguments->options.mpp,
           "The slide's scale in µm/px; of several, for those that state none");
    addDetectOptions(command, *arguments);
    command.callback([arguments] { runDetect(*arguments); });
}

} // namespace histolens
