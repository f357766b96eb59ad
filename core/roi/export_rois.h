#pragma once

#include "core/roi/roi_plan.h"

namespace histolens {

struct RoiOutcome {
    qsizetype images = 0;
    qint64 bytes = 0; ///< only in a preview
    Remarks remarks;
};

/// What an export would write. Throws Error.
RoiOutcome previewRois(const RoiSource& source, const RoiOptions& options, const JobControl& job);

/// Adds a slide's images, masks and rows to a folder. A failure or a cancellation while they are made changes nothing.
/// Throws Error.
RoiOutcome exportRois(const RoiSource& source, const RoiOptions& options, const QString& folder, const JobControl& job);

/// Whether the folder has an earlier export of the slide with this key. A damaged one is left for the export to report.
bool holdsRoisOf(const QString& folder, const QString& key);

} // namespace histolens
