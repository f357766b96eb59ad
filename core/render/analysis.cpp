#include "core/render/analysis.h"

#include <numeric>

namespace histolens {

const Analysis& Analyser::update(const Heatmap& scanned, const ScanArea& area, const FindingSettings& settings)
{
    if (m_analysis.mask.grid() != area.grid || m_edits != area.edits) {
        m_edits = area.edits;
        std::vector<int> all(scanned.blockCount());
        std::ranges::iota(all, 0);
        m_analysis.mask = MaxPyramid(area.grid);
        m_analysis.mask.setBlocks(all, [&](int block) { return area.cellsOf(block); });
    }
    m_maps.update(scanned, area, settings.operatingPoint.smoothingUm, 1);
    m_analysis.raw.update(m_maps.raw());
    m_analysis.smoothed.update(m_maps.smoothed());
    m_analysis.coverage = m_maps.coverage();
    m_analysis.settings = settings;
    m_analysis.findings = findFindings(m_maps.smoothed(), settings.operatingPoint.threshold, settings.nmsRadiusUm,
                                       settings.operatingPoint.smoothingUm);
    return m_analysis;
}

} // namespace histolens
