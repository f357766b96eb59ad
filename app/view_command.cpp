#include "app/commands.h"
#include "app/options.h"
#include "ui/run_viewer.h"

namespace histolens {

void addViewCommand(CLI::App& program)
{
    const auto options = std::make_shared<ViewerOptions>();
    const std::array ownOptions{
        addTexts(program, "slides", options->slides, "Slides, or folders of them, to open in the viewer"),
        addMpp(program, "--mpp", options->mpp, "The slide's scale in µm/px; of several, for those that state none"),
        addModel(program, options->model), addWorkspace(program, options->workspace)};
    program.require_subcommand(0, 1);
    // Before a command these would be ignored, and a result would come from another model or scale than was meant.
    for (CLI::App* command : program.get_subcommands({})) {
        for (CLI::Option* option : ownOptions) {
            command->excludes(option);
        }
    }
    program.callback([options, &program] {
        if (program.get_subcommands().empty()) {
            runViewer(*options);
        }
    });
}

} // namespace histolens
