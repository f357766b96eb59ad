#pragma once

#include "core/detect/scan_area.h"

namespace histolens {

/// How much of a scan's area is in which state.
struct Coverage {
    double analysedMm2 = 0;
    double unreadableMm2 = 0;
    double pendingMm2 = 0;

    double scannedShare() const
    {
        return pendingMm2 == 0 ? 1 : 1 - pendingMm2 / (analysedMm2 + unreadableMm2 + pendingMm2);
    }
};

/// The maps that are shown and measured: a scan's logits within its area, as they are and smoothed.
class ScoreMaps {
public:
    /// Redoes only the blocks that differ from the last call's.
    void update(const Heatmap& scanned, const ScanArea& area, double smoothingUm, int threads);

    const Heatmap& raw() const { return m_raw; }
    const Heatmap& smoothed() const { return m_smoothed; }
    Coverage coverage() const;

private:
    void restrictBlock(int block, const ScanArea& area);

    Heatmap m_scanned;
    std::vector<AreaEdit> m_edits;
    double m_smoothingUm = 0;
    Heatmap m_raw;
    Heatmap m_smoothed;
    std::vector<Coverage> m_coverage; ///< per block
};

} // namespace histolens
