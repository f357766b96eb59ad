#include "app/annotation_options.h"
#include "app/commands.h"
#include "app/console.h"
#include "core/base/text.h"
#include "core/report/case_facts.h"
#include "core/report/case_reports.h"
#include "ui/run_viewer.h"

#include "app/model_options.h"
#include <QGuiApplication>

namespace histolens {

namespace {

struct ReportArguments {
    QStringList cases;
    QString out;
    QString workspace;
    QString patches;
    ModelChoice model;
    bool overwrites = false;
    bool json = false;
};

void report(const ReportArguments& arguments)
{
    // For its fonts.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int argc = 1;
    std::string name = "histolens";
    std::array<char*, 2> argv{name.data(), nullptr};
    const QGuiApplication application(argc, argv.data());

    const Workspace workspace = chooseWorkspace(arguments.workspace);
    const std::vector<Case> cases = chooseCases(workspace, arguments.cases);
    QJsonObject result{{"out", arguments.out},
                       {"remarks", reportRemarks(writeReports(workspace, cases, arguments.out, consoleJob()))}};
    QJsonArray described;
    QStringList lines;
    std::vector<CaseSlide> slides;
    for (const Case& one : cases) {
        described.append(describeCase(one));
        lines.append(one.name + ": " + stageOf(one).text() + ", in " + reportFolder(arguments.out, one.name));
        slides.append_range(one.slides);
    }
    result["cases"] = described;
    if (!arguments.patches.isEmpty()) {
        const qsizetype count =
            exportDecisions(slides, arguments.model.load(), arguments.patches, arguments.overwrites, consoleJob());
        result["patches"] = count;
        lines.append("Wrote " + countText(count, "image") + " to " + arguments.patches);
    }
    printResult(arguments.json, result, lines.join('\n'));
}

} // namespace

void addReportCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ReportArguments>();
    CLI::App& command = *program.add_subcommand("report", "Write the reports of a workspace's lymph-node cases");
    addTexts(command, "cases", arguments->cases, "Their names (default: all)")->type_name("CASE");
    addText(command, "--out", arguments->out, "The folder for the reports")->type_name("DIR")->required();
    addWorkspace(command, arguments->workspace);
    CLI::Option* patches = addText(command, "--patches", arguments->patches,
                                   "Also add the confirmed and rejected candidates to this folder, for training")
                               ->type_name("DIR");
    for (CLI::Option* option : addModel(command, arguments->model)) {
        option->needs(patches);
    }
    command.add_flag("--overwrite", arguments->overwrites, "Replace earlier patches of these slides")->needs(patches);
    addJson(command, arguments->json);
    command.callback([arguments] { report(*arguments); });
}

} // namespace histolens
