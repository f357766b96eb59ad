#pragma once

#include "core/detect/windows.h"

namespace histolens {

struct ScanHooks {
    /// Gets all maps, of which one block has changed. Calls come from the scan's threads, one at a time.
    using OnBlock = std::function<void(int block, const ClassMaps&)>;

    /// Asked before each piece of work; the nearest one goes next. Without it, they go row by row.
    std::function<Level0Point()> focus;
    OnBlock onBlock;
    /// With this, a scan with a fine stride or eight orientations first takes a quick look, and then starts where that
    /// is most suspicious. The maps here hold the quick look wherever there is no real score yet.
    OnBlock onDraft;
};

/// Maps with no scores yet.
ClassMaps emptyMaps(const HeatmapGrid& grid, const Model& model);

/// Returns `known` with every cell of `area` that it lacks scored, or marked unreadable. Throws Cancelled.
ClassMaps scan(const Slide& slide, const ScanArea& area, const Engine& engine, ClassMaps known, int threads,
               const JobControl& job, const ScanHooks& hooks = {});

} // namespace histolens
