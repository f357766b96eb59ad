#pragma once

#include "core/engine/precision.h"
#include "core/job/job_control.h"

#include <QStringList>
#include <optional>

namespace histolens {

struct ClassifyOptions {
    QStringList inputs; ///< images, or folders to search
    QString out;
    QString model;             ///< empty for the bundled detector
    std::optional<double> mpp; ///< the images' scale; the model's if empty
    Precision precision = Precision::Auto;
    int threads = 0;
};

struct ClassifyOutcome {
    int scored = 0;
    Precision precision = Precision::Auto;
    QStringList errors; ///< one for each image that could not be read, and so has no row
};

/// Scores the centre of each image with the scan's engine, and writes a table. Throws Error, and Cancelled.
ClassifyOutcome classifyImages(const ClassifyOptions& options, const JobControl& job);

} // namespace histolens
