#include "app/commands.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/base/process.h"

#include <CLI/CLI.hpp>

int main(int argc, char** argv)
{
    using namespace histolens;
    prepareProcess();
    CLI::App program("Histolens", "histolens");
    addDemoCommand(program);addInfoCommand(program);addDetectCommand(program);addClassifyCommand(program);addTrainCommand(program);
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error);
    } catch (const std::exception& failure) {
        printNotice(messageOf(failure));
        return 1;
    }
}
