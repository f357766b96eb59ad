#pragma once

#include "core/base/remarks.h"
#include "core/job/job_control.h"
#include "core/model/model.h"
#include "core/review/staging.h"

namespace histolens {

// These throw Error.

/// The cases with these names in any letter case, or all of them if none is given.
std::vector<Case> chooseCases(const Workspace& workspace, const QStringList& names);

/// The case's own folder below `folder`.
QString reportFolder(const QString& folder, const QString& caseName);

/// Writes each case's PDF, JSON and tables, and then the table of stages for all cases that `folder` holds.
Remarks writeReports(const Workspace& workspace, const std::vector<Case>& cases, const QString& folder,
                     const JobControl& job);

/// Adds the model's windows on the confirmed and the rejected items to a folder of ROIs, and returns their number.
qsizetype exportDecisions(const std::vector<CaseSlide>& slides, const Model& model, const QString& folder,
                          bool overwrites, const JobControl& job);

} // namespace histolens
