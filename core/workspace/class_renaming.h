#pragma once

#include "core/job/job_control.h"
#include "core/workspace/workspace.h"

namespace histolens {

/// Gives the shapes of a class another, on every slide of the workspace. Throws Error.
void reclassifyEverywhere(const Workspace& workspace, const QString& from, const QString& to, const QString& author);

} // namespace histolens
