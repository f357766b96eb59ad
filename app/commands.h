#pragma once

namespace CLI {
class App;
}

// Each adds its command to the program. A command reports failure by throwing.
namespace histolens {

void addViewCommand(CLI::App& program);
void addDemoCommand(CLI::App& program);
void addInfoCommand(CLI::App& program);
void addDetectCommand(CLI::App& program);
void addClassifyCommand(CLI::App& program);
void addTrainCommand(CLI::App& program);

} // namespace histolens
