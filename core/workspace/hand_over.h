#pragma once

#include "core/base/remarks.h"
#include "core/job/job_control.h"
#include "core/workspace/workspace.h"

namespace histolens {

/// The file that makes a folder a hand-over.
constexpr auto handOverIndexName = "hand-over.json";

struct HandOverOutcome {
    int slides = 0;
    qsizetype shapes = 0; ///< those that were written, or those that an import added, changed or deleted
    Remarks remarks;
};

/// Writes the work on the slides with these keys into a folder that is new or empty. The slides are named by their
/// content, and by their files' names only if `withNames`. Throws Error.
HandOverOutcome exportHandOver(const Workspace& workspace, const QStringList& keys, const QString& folder,
                               bool withNames, const JobControl& job);

/// Merges a hand-over into the workspace. A slide that was never opened here gets its work when it is.
/// Throws Error; a bad file changes nothing.
HandOverOutcome importHandOver(const Workspace& workspace, const QString& folder, const QString& author,
                               const JobControl& job);

} // namespace histolens
