#pragma once

#include "core/job/job_control.h"
#include "core/review/staging.h"

namespace histolens {

/// Where a slide's file belongs.
struct CaseEntry {
    QString path;
    Placement placement;
    QString stain; ///< empty if it is not stated
};

/// For a name such as "patient_004_node_4.tif".
std::optional<Placement> placementByName(const QString& path);

/// The cases that the names of these slides give, each with all of its slides in that folder.
std::vector<CaseEntry> casesByName(const QStringList& paths);

/// Reads a CSV file with the columns `case` and `slide`, and perhaps `node` and `stain`. Throws Error, naming the line.
std::vector<CaseEntry> readCaseList(const QString& path);

enum class Placing : std::uint8_t { OnlyNew, Replace };

/// Opens each slide to learn its key and its stain, and puts it in its case. One that cannot be opened joins its case
/// too, which then stays incomplete. Throws Error, and then changes no case.
void placeSlides(const Workspace& workspace, const std::vector<CaseEntry>& entries, Placing placing,
                 const JobControl& job);

/// Names that are typed with commas or semicolons between them, each once, and numbers without padding.
QStringList parseNodes(const QString& text);

} // namespace histolens
