#pragma once

#include "app/options.h"
#include "core/annotation/annotation_file.h"

namespace histolens {

void addOrigin(CLI::App& command, Origin& origin);
/// Prints them as notices, and returns them for the JSON result.
QJsonArray reportRemarks(const Remarks& remarks);

} // namespace histolens
