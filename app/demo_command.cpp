#include "app/commands.h"
#include "app/console.h"
#include "app/detect_command.h"
#include "app/options.h"
#include "core/demo/demo_slide.h"
#include "ui/run_viewer.h"

namespace histolens {
namespace {

struct DemoArguments {
    DetectArguments detect;
    QString workspace;
};

void runDemo(DemoArguments& arguments)
{
    DetectOptions& options = arguments.detect.options;
    if (options.out.isEmpty() && !arguments.detect.json && hasDisplay()) {
        runViewer({.demo = true,
                   .workspace = arguments.workspace,
                   .model = arguments.detect.model.source,
                   .modelSettings = arguments.detect.model.settings});
        return;
    }
    if (options.out.isEmpty()) {
        options.out = "histolens-demo";
    }
    options.inputs = {makeDemoSlide(options.out, consoleJob())};
    runDetect(arguments.detect);
    printNotice("the demo slide is synthetic: it is drawn by code, and its scores say nothing about real tissue");
}

} // namespace

void addDemoCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<DemoArguments>();
    CLI::App& command = *program.add_subcommand("demo", "Scan a built-in synthetic slide in the viewer");
    addText(command, "--out", arguments->detect.options.out,
            "Write the slide and the files of detect here instead (default with no display: histolens-demo)")
        ->type_name("DIR");
    addWorkspace(command, arguments->workspace);
    addModel(command, arguments->detect.model);
    addComputeOptions(command, arguments->detect.options.precision, arguments->detect.options.threads);
    addJson(command, arguments->detect.json);
    command.callback([arguments] { runDemo(*arguments); });
}

} // namespace histolens
