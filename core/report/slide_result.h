#pragma once

#include "core/detect/findings.h"
#include "core/detect/scan_area.h"
#include "core/engine/precision.h"
#include "core/slide/slide.h"

namespace histolens {

/// A scan that has covered its area.
struct SlideResult {
    Mpp mpp;
    Precision precision = Precision::Float32;
    FindingSettings settings;
    ScanArea area;
    ClassMaps maps;
};

constexpr auto summaryFileName = "summary.json";

/// Whether this is one of the images in a folder of results.
bool isResultImage(const QString& path);

/// Writes the files of docs/formats.md into `folder` and returns the summary, which is written last.
/// Throws Error, also for a scan that is not finished.
QJsonObject writeResult(const QString& folder, const Slide& slide, const Model& model, const SlideResult& result,
                        int threads);

} // namespace histolens
