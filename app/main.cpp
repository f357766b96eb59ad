#include "app/commands.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/base/process.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

int main(int argc, char** argv)
{
    using namespace histolens;
    try {
        prepareProcess();
        QCoreApplication::setOrganizationName("histolens");
        QCoreApplication::setApplicationName("histolens");
        CLI::App program("A whole-slide viewer with a live tumour heatmap, for research use.\n"
                         "With no command, it opens the viewer.",
                         "histolens");
        program.set_version_flag("--version", "histolens " HISTOLENS_VERSION);
        for (const auto add :
             {addDemoCommand, addInfoCommand, addDetectCommand, addClassifyCommand, addTrainCommand, addEvaluateCommand,
              addPretrainCommand, addEmbedCommand, addProbeCommand, addTsneCommand, addAttentionCommand,
              addModelsCommand, addConvertCommand, addExportRoisCommand, addReportCommand}) {
            add(program);
        }
        addViewCommand(program);
        CLI11_PARSE(program, argc, program.ensure_utf8(argv));
    } catch (const std::exception& failure) {
        printNotice(messageOf(failure));
        return 1;
    }
}
