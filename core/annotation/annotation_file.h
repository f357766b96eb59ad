#pragma once

#include "core/annotation/annotations.h"
#include "core/job/job_control.h"
#include "core/slide/slide.h"

namespace histolens {

/// Where (0, 0) lies in a GeoJSON file. It matters only for a slide with bounds, such as MIRAX and Leica ones.
enum class Origin : std::uint8_t {
    Bounds, ///< the corner of the scanned part, as in QuPath
    Slide   ///< the corner of level 0, as in the XML formats
};

/// What is known of the slide that a file belongs to.
struct FileFrame {
    std::optional<SlideInfo> slide;
    Origin origin = Origin::Bounds; ///< a file that Histolens wrote names its own

    Level0Point geoJsonOrigin() const;
};

/// Of the files that can be read.
QStringList annotationSuffixes();
bool isGeoJsonName(const QString& path);

/// Reads GeoJSON, plain or packed, or the XML of ASAP, ImageScope or NDP.view.
/// Throws Error, naming the file and the line or feature.
Annotations readAnnotations(const QString& path, const FileFrame& frame, const JobControl& job = {});

/// Writes GeoJSON, ASAP XML or a CSV table, as the suffix says, and returns what that cannot hold. Throws Error.
Remarks writeAnnotations(const QString& path, const ShapeList& shapes, const ClassList& classes,
                         const FileFrame& frame);

/// The annotation files in a slide's folder that are named after it.
QStringList annotationsBeside(const QString& slidePath);

/// Remarks on shapes that miss the slide or, for the most part, its tissue.
void checkPlacement(const Slide& slide, Annotations& annotations);

} // namespace histolens
