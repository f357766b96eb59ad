#pragma once

#include "core/detect/findings.h"
#include "core/detect/score_maps.h"
#include "core/render/heat_picture.h"

namespace histolens {

/// All that a view shows of a scan, finished or not. Copies are cheap and independent.
struct Analysis {
    HeatPicture raw;
    HeatPicture smoothed;
    MaxPyramid mask;
    Coverage coverage;
    FindingSettings settings;
    Findings findings;
};

/// Keeps an Analysis up with a growing scan, redoing only what has changed.
class Analyser {
public:
    const Analysis& update(const Heatmap& scanned, const ScanArea& area, const FindingSettings& settings);

private:
    ScoreMaps m_maps;
    std::vector<AreaEdit> m_edits;
    Analysis m_analysis;
};

} // namespace histolens
