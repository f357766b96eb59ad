#include "app/commands.h"
#include "app/console.h"
#include "app/options.h"
#include "core/report/slide_facts.h"

namespace histolens {
namespace {

struct InfoArguments {
    QString slide;
    std::optional<double> mpp;
    bool json = false;
};

void describe(const InfoArguments& arguments)
{
    const Slide slide(arguments.slide);
    const SlideInfo info = arguments.mpp ? withUserScale(slide.info(), Mpp::square(*arguments.mpp)) : slide.info();
    QStringList lines;
    for (const auto& [name, value] : slideFacts(info)) {
        lines.append((name + ':').leftJustified(16) + value);
    }
    printResult(arguments.json, describeSlide(info), lines.join('\n'));
}

} // namespace

void addInfoCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<InfoArguments>();
    CLI::App& command = *program.add_subcommand("info", "Describe a slide");
    addText(command, "slide", arguments->slide, "A slide or image")->type_name("FILE")->required();
    addMpp(command, "--mpp", arguments->mpp, "The slide's scale in µm/px, in place of the one it states");
    addJson(command, arguments->json);
    command.callback([arguments] { describe(*arguments); });
}

} // namespace histolens
