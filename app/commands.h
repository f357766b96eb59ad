#pragma once

namespace CLI {
class App;
}

// Each adds its command to the program. A command reports failure by throwing.
namespace histolens {

void addDemoCommand(CLI::App& program);
void addInfoCommand(CLI::App& program);
void addDetectCommand(CLI::App& program);
void addClassifyCommand(CLI::App& program);
void addTrainCommand(CLI::App& program);
void addEvaluateCommand(CLI::App& program);
void addPretrainCommand(CLI::App& program);
void addProbeCommand(CLI::App& program);
void addEmbedCommand(CLI::App& program);
void addTsneCommand(CLI::App& program);
void addAttentionCommand(CLI::App& program);
void addModelsCommand(CLI::App& program);
void addConvertCommand(CLI::App& program);
void addExportRoisCommand(CLI::App& program);
void addReportCommand(CLI::App& program);
/// What the program does with no command. Add it last.
void addViewCommand(CLI::App& program);

} // namespace histolens
