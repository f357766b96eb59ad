#pragma once

#include "core/engine/precision.h"
#include "core/job/job_control.h"

#include "core/model/model.h"
#include <QStringList>
#include <optional>

namespace histolens {

struct ClassifyOptions {
    QStringList inputs; ///< images, or folders to search
    QString out;
    std::optional<double> mpp; ///< see windowOf
    Precision precision = Precision::Auto;
    int threads = 0;
};

struct ClassifyOutcome {
    int scored = 0;
    Precision precision = Precision::Auto;
    QStringList errors; ///< one for each image that could not be read, and so has no row
};

/// Scores each image with the scan's engine, and writes a table. Throws Error, and Cancelled.
ClassifyOutcome classifyImages(const Model& model, const ClassifyOptions& options, const JobControl& job);

} // namespace histolens
