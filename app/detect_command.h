#pragma once

#include "core/report/detect_slides.h"

namespace CLI {
class App;
}

namespace histolens {

/// The options that `detect` and `demo` share.
struct DetectArguments {
    DetectOptions options;
    bool json = false;
};

void addDetectOptions(CLI::App& command, DetectArguments& arguments);
void runDetect(const DetectArguments& arguments);

} // namespace histolens
