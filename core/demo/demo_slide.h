#pragma once

#include "core/job/job_control.h"

namespace histolens {

/// Where the window keeps its demo slide, under the user's cache folder.
QString demoFolder();

/// Writes the synthetic lymph node into `folder`, unless it is there already, and returns its path.
QString makeDemoSlide(const QString& folder, const JobControl& job);

} // namespace histolens
