#pragma once

#include "core/probe/probe_items.h"
#include <QFile>
#include <mutex>

namespace histolens {

/// The features that one encoder gave for ROIs, kept in the user's cache folder. A failure only means a miss.
class FeatureCache {
public:
    /// `settings` tells apart whatever changes the features.
    explicit FeatureCache(const QString& settings);

    /// Empty if they are not known, or the ROI's file has changed.
    std::vector<float> find(const Roi& roi) const;
    /// Any thread may call it.
    void keep(const Roi& roi, const std::vector<float>& values);

private:
    QFile m_file;
    QHash<QByteArray, QByteArray> m_known;
    std::mutex m_mutex;
};

} // namespace histolens
