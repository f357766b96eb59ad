#pragma once

#include "core/annotation/annotations.h"
#include "core/annotation/xml_file.h"
#include "core/job/job_control.h"
#include "core/slide/slide_info.h"

namespace histolens {

// The readers throw Error.

Annotations readAsap(const XmlFile& file, const JobControl& job);
void writeAsap(QIODevice& file, const ShapeList& shapes, const ClassList& classes, Remarks& remarks);

Annotations readImageScope(const XmlFile& file, const JobControl& job);

/// Its coordinates count from the centre of the glass, so it needs its own Hamamatsu slide.
Annotations readNdpa(const XmlFile& file, const std::optional<SlideInfo>& slide, const JobControl& job);

} // namespace histolens
