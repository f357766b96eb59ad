#include "app/commands.h"
#include "app/console.h"
#include "core/base/error.h"

#include <CLI/CLI.hpp>
#include <malloc.h>

int main(int argc, char** argv)
{
    using namespace histolens;
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    CLI::App program("Histolens", "histolens");
    addTrainCommand(program);
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error);
    } catch (const std::exception& failure) {
        printNotice(messageOf(failure));
        return 1;
    }
}
