#pragma once

#include "core/detect/findings.h"
#include "core/detect/score_maps.h"
#include "core/render/heat_picture.h"

namespace histolens {

/// All that a view shows of a scan, finished or not. Copies are cheap and independent.
struct Analysis {
    // Of the first mapped class.
    HeatPicture raw;
    HeatPicture smoothed;
    // These two are empty unless several classes are mapped.
    std::vector<HeatPicture> classes;
    MaxPyramid classMap; ///< see likeliestClasses

    MaxPyramid mask;
    Coverage coverage;
    FindingSettings settings;
    Findings findings; ///< none for a model without a tumour class
};

/// Keeps an Analysis up with a growing scan, redoing only what has changed.
class Analyser {
public:
    /// A `draft` is shown in place of `scanned`, but does not count as covered.
    const Analysis& update(const ClassMaps& scanned, const ScanArea& area, const Model& model,
                           const FindingSettings& settings, const ClassMaps& draft = {});

private:
    void updateClasses(const ClassMaps& shown, const ScanArea& area, const Model& model);

    ScoreMaps m_maps;
    ScoreMaps m_withoutDraft;
    std::vector<ScoreMaps> m_classMaps;
    std::vector<AreaEdit> m_edits;
    Analysis m_analysis;
};

} // namespace histolens
