#include "app/annotation_options.h"
#include "app/commands.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/report/slide_facts.h"
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>

namespace histolens {

namespace {

struct ConvertArguments {
    QString in;
    QString out;
    QString slide;
    std::optional<double> mpp;
    FileFrame frame;

    bool json = false;
};

void convert(ConvertArguments& arguments)
{
    if (QFileInfo::exists(arguments.out) && QFileInfo(arguments.out) == QFileInfo(arguments.in)) {
        throw Error(arguments.out, "the result must not take the place of the file that is read");
    }
    std::optional<Slide> slide;
    if (!arguments.slide.isEmpty()) {
        slide.emplace(arguments.slide);
        arguments.frame.slide =
            arguments.mpp ? withUserScale(slide->info(), Mpp::square(*arguments.mpp)) : slide->info();
    }
    Annotations annotations = readAnnotations(arguments.in, arguments.frame, consoleJob());
    if (slide) {
        checkPlacement(*slide, annotations);
    }
    const Remarks losses = writeAnnotations(arguments.out, annotations.shapes, annotations.classes, arguments.frame);
    QJsonArray remarks = reportRemarks(annotations.remarks);
    for (const auto loss : reportRemarks(losses)) {
        remarks.append(loss);
    }
    const qsizetype count = std::ranges::count_if(annotations.shapes, &Shape::exists);
    printResult(arguments.json, QJsonObject{{"shapes", count}, {"out", arguments.out}, {"remarks", remarks}},
                "Wrote " + countText(count, "shape") + " to " + arguments.out);
}

} // namespace

void addConvertCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ConvertArguments>();
    CLI::App& command = *program.add_subcommand("convert", "Convert annotations to another format");
    addText(command, "in", arguments->in, "QuPath GeoJSON, ASAP or ImageScope XML, or NDPA")
        ->type_name("FILE")
        ->required();
    addText(command, "out", arguments->out, "A .geojson file, .xml for ASAP, or .csv for a table")
        ->type_name("FILE")
        ->required();
    CLI::Option* slide =
        addText(command, "--slide", arguments->slide, "Their slide, for its bounds and scale")->type_name("FILE");
    addMpp(command, "--mpp", arguments->mpp, "The slide's scale in µm/px")->needs(slide);
    addOrigin(command, arguments->frame.origin);
    addJson(command, arguments->json);
    command.callback([arguments] { convert(*arguments); });
}

} // namespace histolens
