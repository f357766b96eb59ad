#include "app/commands.h"
#include "app/console.h"
#include "app/detect_command.h"
#include "app/options.h"
#include "core/demo/demo_slide.h"

namespace histolens {
void addDemoCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<DetectArguments>();
    CLI::App& command = *program.add_subcommand("demo", "Scan a built-in synthetic slide");
    addText(command, "--out", arguments->options.out, "")->type_name("DIR");
    addDetectOptions(command, *arguments);
    command.callback([arguments] { arguments->options.inputs = {makeDemoSlide(arguments->options.out, {})}; runDetect(*arguments); });
}
}
