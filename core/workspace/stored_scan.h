#pragma once

#include "core/detect/scan.h"

#include <mutex>

namespace histolens {

/// A scan that is kept on disk block by block as it goes, so that it can stop at any moment and go on later.
class StoredScan {
public:
    /// Loads what is there from an earlier scan of the same grid, model and precision.
    StoredScan(const QString& slideFolder, const HeatmapGrid& grid, const Model& model, Precision requested);

    // Any thread may ask these, also during a scan.
    ClassMaps maps() const;
    ClassMaps draft() const;     ///< see ScanHooks::onDraft; empty unless a scan that has one is running
    Precision precision() const; ///< Auto until a scan has chosen

    const QString& folder() const { return m_folder; }
    /// Stores the tumour scores of a scan that was made elsewhere. Throws Error.
    void adopt(const Heatmap& map, Precision precision);

    /// Scans whatever of `area` is still missing. If a block cannot be stored, the scan is finished in memory
    /// and then throws Error.
    void complete(const Slide& slide, const ScanArea& area, const Model& model, int threads, const JobControl& job,
                  const std::function<Level0Point()>& focus);

private:
    QString blockPath(int block) const;
    void load();
    void store(int block, const ClassMaps& maps, Precision precision) const;

    QString m_folder;
    mutable std::mutex m_mutex;
    ClassMaps m_maps;
    ClassMaps m_draft;
    Precision m_precision;
};

} // namespace histolens
