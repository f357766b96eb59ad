#pragma once

#include "core/detect/findings.h"
#include "core/detect/score_maps.h"
#include "core/engine/precision.h"
#include "core/model/model.h"
#include "core/slide/slide.h"

namespace histolens {

/// A finished scan and what was found in it.
struct SlideResult {
    Mpp mpp;
    Precision precision = Precision::Float32;
    FindingSettings settings;
    std::vector<AreaEdit> edits;
    Heatmap map; ///< smoothed
    Coverage coverage;
    Findings findings;
};

constexpr auto summaryFileName = "summary.json";

/// Writes the files of docs/formats.md into `folder` and returns the summary, which is written last.
/// Throws Error, also for a scan that is not finished.
QJsonObject writeResult(const QString& folder, const Slide& slide, const Model& model, const SlideResult& result,
                        int threads);

} // namespace histolens
