#pragma once

#include "core/annotation/annotations.h"
#include "core/job/job_control.h"

namespace histolens {

/// Reads what QuPath 0.2 to 0.6 and Histolens write. `origin` is where the file's (0, 0) lies, unless it says so
/// itself. Throws Error, naming `path` and the line or feature.
Annotations readGeoJson(const QString& path, const QByteArray& text, Level0Point origin, const JobControl& job);

/// In the form of QuPath 0.4 and later. Deleted shapes are listed apart, where other programs ignore them.
QByteArray geoJsonText(const ShapeList& shapes, const ClassList& classes, Level0Point origin);

} // namespace histolens
