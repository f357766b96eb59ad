#include "app/model_options.h"

#include "app/options.h"

namespace histolens {

std::vector<CLI::Option*> addModel(CLI::App& command, ModelChoice& choice, const std::string& byDefault)
{
    CLI::Option* model = addText(command, "--model", choice.source,
                                 "A name in the library, a file or a folder (default: " + byDefault + ")")
                             ->type_name("MODEL");
    std::vector<CLI::Option*> options = addModelBasics(command, choice.settings);
    options.push_back(model);
    return options;
}

std::vector<CLI::Option*> addModelBasics(CLI::App& command, ModelSettings& settings)
{
    return {addMpp(command, "--model-mpp", settings.mpp, "The scale that the model works at, in µm/px"),
            addText(command, "--positive", settings.positive,
                    "The model's tumour class, unless it is named 1, tumor or tumour"),
            command.add_flag("--trust", settings.trustsProgram,
                             "Run a TorchScript model, which is a program from its author")};
}

CLI::Option* addStride(CLI::App& command, ModelSettings& settings)
{
    return command
        .add_option("--stride", settings.stridePx,
                    "Pixels between windows, at the model's scale (default: side by side)")
        ->check(CLI::Range(1, Model::maxWindowPx));
}

CLI::Option* addOrientations(CLI::App& command, ModelSettings& settings)
{
    return command
        .add_option("--orientations", settings.orientations,
                    "How many turns and mirror images of a window to average (default: 1)")
        ->check(CLI::IsMember({1, 8}));
}

CLI::Option* addPool(CLI::App& command, nn::Pool& pool)
{
    using enum nn::Pool;
    return addChoice<nn::Pool>(command, "--pool", pool, {{"mean", Mean}, {"cls", ClassToken}, {"both", Both}},
                               "A ViT's features: the mean of its patch tokens (default), its class token, or both");
}

} // namespace histolens
