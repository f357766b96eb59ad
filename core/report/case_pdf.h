#pragma once

#include "core/base/remarks.h"
#include "core/job/job_control.h"
#include "core/review/staging.h"

namespace histolens {

/// Needs a QGuiApplication, for its fonts. A slide that cannot be read goes without pictures, with a remark.
/// Throws Error.
void writeCasePdf(const QString& path, const Workspace& workspace, const Case& studied, Remarks& remarks,
                  const JobControl& job);

} // namespace histolens
