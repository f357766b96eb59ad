#include "app/commands.h"
#include "app/model_options.h"
#include "app/options.h"
#include "ui/run_viewer.h"

namespace histolens {

void addViewCommand(CLI::App& program)
{
    const auto options = std::make_shared<ViewerOptions>();
    const auto model = std::make_shared<ModelChoice>();
    std::vector ownOptions{
        addTexts(program, "slides", options->slides, "Slides, or folders of them, to open in the viewer"),
        addMpp(program, "--mpp", options->mpp, "The slide's scale in µm/px; of several, for those that state none"),
        addWorkspace(program, options->workspace)};
    ownOptions.append_range(addModel(program, *model));
    program.require_subcommand(0, 1);
    // Before a command these would be ignored, and a result would come from another model or scale than was meant.
    for (CLI::App* command : program.get_subcommands({})) {
        for (CLI::Option* option : ownOptions) {
            command->excludes(option);
        }
    }
    program.callback([options, model, &program] {
        if (program.get_subcommands().empty()) {
            options->model = model->source;
            options->modelSettings = model->settings;
            runViewer(*options);
        }
    });
}

} // namespace histolens
