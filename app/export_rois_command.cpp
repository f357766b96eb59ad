#include "app/annotation_options.h"
#include "app/commands.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/report/slide_facts.h"
#include "core/roi/export_rois.h"
#include "core/slide/content_key.h"
#include "core/workspace/shape_book.h"
#include "ui/run_viewer.h"
#include <QJsonArray>
#include <QJsonObject>

namespace histolens {

namespace {

struct ExportRoisArguments {
    QString slide;
    QString out;
    QString annotations;
    QString workspace;
    std::optional<double> mpp;
    std::optional<double> minCoverage;
    Origin origin = Origin::Bounds;
    RoiOptions options;
    bool json = false;
};

RoiSource readSource(const ExportRoisArguments& arguments)
{
    const auto slide = std::make_shared<const Slide>(arguments.slide);
    const SlideInfo info = arguments.mpp ? withUserScale(slide->info(), Mpp::square(*arguments.mpp)) : slide->info();
    RoiSource source{.slide = slide, .key = contentKey(*slide), .mpp = info.mpp};
    if (!arguments.annotations.isEmpty()) {
        Annotations annotations =
            readAnnotations(arguments.annotations, {.slide = info, .origin = arguments.origin}, consoleJob());
        std::erase_if(annotations.shapes, [](const ShapePtr& one) { return !one->exists(); });
        checkPlacement(*slide, annotations);
        reportRemarks(annotations.remarks);
        source.shapes = annotations.shapes;
        return source;
    }
    const Workspace workspace = chooseWorkspace(arguments.workspace);
    const auto slides = QFile::exists(workspace.databasePath()) ? workspace.slides() : std::vector<SlideRecord>();
    const auto record = std::ranges::find(slides, source.key, &SlideRecord::key);
    if (record == slides.end() || !record->hasShapes) {
        throw Error(arguments.slide,
                    "it has no shapes in the workspace " + workspace.folder() + "; give --annotations or --workspace");
    }
    source.mpp = record->calibration && !arguments.mpp ? record->calibration : source.mpp;
    source.shapes = storedShapes(workspace, source.key).existing();
    return source;
}

void run(ExportRoisArguments& arguments)
{
    RoiOptions& options = arguments.options;
    options.minCoverage = arguments.minCoverage.value_or(options.minCoverage);
    const RoiOutcome outcome = exportRois(readSource(arguments), options, arguments.out, consoleJob());
    printResult(
        arguments.json,
        QJsonObject{{"images", outcome.images}, {"out", arguments.out}, {"remarks", reportRemarks(outcome.remarks)}},
        "Wrote " + countText(outcome.images, "image") + " to " + arguments.out);
}

} // namespace

void addExportRoisCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<ExportRoisArguments>();
    RoiOptions& options = arguments->options;
    CLI::App& command =
        *program.add_subcommand("export-rois", "Export annotated regions or tiles, with masks, for training");
    addText(command, "slide", arguments->slide, "The slide")->type_name("FILE")->required();
    addText(command, "--out", arguments->out, "The folder to add the images to")->type_name("DIR")->required();
    CLI::Option* file = addText(command, "--annotations", arguments->annotations,
                                "An annotation file (default: the workspace's shapes)")
                            ->type_name("FILE");
    addWorkspace(command, arguments->workspace)->excludes(file);
    addOrigin(command, arguments->origin);
    addMpp(command, "--mpp", arguments->mpp, "The slide's scale in µm/px");
    addMpp(command, "--out-mpp", options.mpp, "The images' scale in µm/px (default: the slide's)");
    CLI::Option* tile = command
                            .add_option("--tile", options.tilePx,
                                        "Cut a grid of tiles with this side in pixels (default: whole regions)")
                            ->check(CLI::Range(RoiOptions::leastTilePx, RoiOptions::mostTilePx));
    addNumber(command, "--min-coverage", arguments->minCoverage, 0, 1,
              "The least share of a tile that its class covers (default: 0.5)")
        ->needs(tile);
    addTexts(command, "--class", options.classes, "The classes to export (default: all)")->type_name("NAME");
    const auto chooseFormat = [&options](const std::string& name) {
        options.format = name[0] == 'j' ? "jpg" : QString::fromStdString(name).left(3);
    };
    command.add_option_function<std::string>("--format", chooseFormat, "Of the images (default: png)")
        ->transform(CLI::IsMember({"png", "jpeg", "jpg", "tiff", "tif"}, CLI::ignore_case));
    command.add_flag("!--no-masks", options.withMasks, "Write no label masks");
    command.add_flag("--blank", options.blanksOutside, "Paint whatever is outside the outline white");
    command.add_flag("--name-slide", options.namesSlide, "Put the slide's file name in the manifest");
    command.add_flag("--overwrite", options.overwrites, "Replace an earlier export of this slide");
    addThreads(command, options.threads);
    addJson(command, arguments->json);
    command.callback([arguments] { run(*arguments); });
}

} // namespace histolens
