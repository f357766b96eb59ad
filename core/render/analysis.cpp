#include "core/render/analysis.h"

#include "core/detect/class_map.h"
#include <numeric>

namespace histolens {

const Analysis& Analyser::update(const ClassMaps& scanned, const ScanArea& area, const Model& model,
                                 const FindingSettings& settings, const ClassMaps& draft)
{
    if (m_analysis.mask.grid() != area.grid || m_edits != area.edits) {
        m_edits = area.edits;
        std::vector<int> all(area.grid.blocks().area());
        std::ranges::iota(all, 0);
        m_analysis.mask = MaxPyramid(area.grid);
        m_analysis.mask.setBlocks(all, [&](int block) { return area.cellsOf(block); });
    }
    const ClassMaps& shown = draft.empty() ? scanned : draft;
    m_maps.update(shown.front(), area, settings.operatingPoint.smoothingUm, 1);
    m_analysis.raw.update(m_maps.raw());
    m_analysis.smoothed.update(m_maps.smoothed());
    m_analysis.coverage = m_maps.coverage();
    if (!draft.empty()) {
        m_withoutDraft.update(scanned.front(), area, 0, 1);
        m_analysis.coverage = m_withoutDraft.coverage();
    }
    if (shown.size() > 1) {
        updateClasses(shown, area, model);
    }
    m_analysis.settings = settings;
    if (model.findsTumour()) {
        m_analysis.findings = findFindings(m_maps.smoothed(), settings.operatingPoint.threshold, settings.nmsRadiusUm,
                                           settings.operatingPoint.smoothingUm);
    }
    return m_analysis;
}

void Analyser::updateClasses(const ClassMaps& shown, const ScanArea& area, const Model& model)
{
    if (m_analysis.classMap.grid() != area.grid) {
        m_analysis.classMap = MaxPyramid(area.grid);
    }
    m_classMaps.resize(shown.size());
    m_analysis.classes.resize(shown.size());
    const Heatmap earlier = m_analysis.classes.front().map();
    ClassMaps covered;
    for (auto [scanned, maps, picture] : std::views::zip(shown, m_classMaps, m_analysis.classes)) {
        maps.update(scanned, area, 0, 1);
        picture.update(covered.emplace_back(maps.raw()));
    }
    m_analysis.classMap.setBlocks(covered.front().blocksChangedSince(earlier),
                                  [&](int block) { return likeliestClasses(covered, model, block); });
}

} // namespace histolens
