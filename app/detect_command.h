#pragma once

#include "app/model_options.h"
#include "core/report/detect_slides.h"

namespace histolens {

/// The options that `detect` and `demo` share.
struct DetectArguments {
    DetectOptions options;
    ModelChoice model;
    bool json = false;
};

void addDetectOptions(CLI::App& command, DetectArguments& arguments);
void runDetect(const DetectArguments& arguments);

} // namespace histolens
