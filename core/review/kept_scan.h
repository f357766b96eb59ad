#pragma once

#include "core/detect/findings.h"
#include "core/workspace/stored_scan.h"
#include "core/workspace/workspace.h"

namespace histolens {

/// The scan that a slide was reviewed with. It lies outside the cache, and needs no model file.
struct KeptScan {
    Model model; ///< without its weights
    FindingSettings settings;
    ScanArea area;
    Precision precision = Precision::Auto;

    /// All but the tissue mask and the scores.
    QJsonObject describe() const;
    static KeptScan described(const QJsonObject& json);

    // These throw Error.
    void save(const Workspace& workspace, const QString& key, const Heatmap& map) const;
    /// Reads the tissue mask, and returns the scores.
    std::unique_ptr<StoredScan> load(const Workspace& workspace, const QString& key);
};

} // namespace histolens
