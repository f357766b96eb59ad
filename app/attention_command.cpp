#include "app/commands.h"
#include "app/console.h"
#include "app/model_options.h"
#include "app/options.h"
#include "core/embed/attention_picture.h"

namespace histolens {

namespace {

struct AttentionArguments {
    AttentionOptions options;
    ModelChoice model;
    bool json = false;
};

void run(const AttentionArguments& arguments)
{
    const AttentionOptions& options = arguments.options;
    const Model model = loadEncoder(arguments.model.source, arguments.model.settings);
    const auto tiles = static_cast<qint64>(exportAttention(model, options, consoleJob()));
    printResult(arguments.json,
                QJsonObject{{"tiles", tiles}, {"out", options.out}, {"values", attentionValuesPath(options.out)}},
                "Wrote the attention of " + choiceText(model, options.choice) + " to " + options.out + " and " +
                    attentionValuesPath(options.out));
}

} // namespace

void addAttentionCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<AttentionArguments>();
    AttentionOptions& options = arguments->options;
    CLI::App& command =
        *program.add_subcommand("attention", "Draw where a ViT looks in an image, or in a region of a slide");
    addText(command, "image", options.input, "An image, or a slide")->required();
    addText(command, "--out", options.out, "The picture to write; the weights go beside it as JSON")
        ->type_name("PNG")
        ->required();
    addText(command, "--region", options.region, "X,Y,WIDTH,HEIGHT in level-0 pixels, or an annotation file");
    addMpp(command, "--mpp", options.mpp, "The slide's scale in µm/px");
    addModel(command, arguments->model, "the bundled encoder");
    command.add_option("--layer", options.choice.layer, "Counted from 0 (default: -1, the last)")
        ->check(CLI::Range(-1, 1000));
    command.add_option("--head", options.choice.head, "Counted from 0, or mean (default), or rollout")
        ->transform(CLI::Transformer(std::map<std::string, int>{{"mean", AttentionChoice::meanOfHeads},
                                                                {"rollout", AttentionChoice::rollout}},
                                     CLI::ignore_case)
                        .description(""))
        ->check(CLI::Range(AttentionChoice::rollout, 1000).description(""))
        ->type_name("HEAD");
    const auto setQuery = [&options](const std::array<double, 2>& place) {
        options.query = {.x = place[0], .y = place[1]};
    };
    command
        .add_option_function<std::array<double, 2>>("--query", setQuery,
                                                    "The patch at this pixel asks, in place of the class token")
        ->delimiter(',')
        ->type_name("X,Y");
    addThreads(command, options.threads);
    addUnusedSeed(command);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
