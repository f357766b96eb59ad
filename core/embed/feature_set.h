#pragma once

#include "core/probe/probe_items.h"
#include <opencv2/core.hpp>

namespace histolens {

/// Features with what each row is of.
struct FeatureSet {
    struct Source {
        QString name;
        QString path; ///< empty if the slide or the image is not at hand
        QString key;  ///< see contentKey; empty unless it is a slide of the workspace
    };
    struct Item {
        int source = 0;
        Level0Rect box; ///< empty for a whole image
        int label = -1; ///< among `classes`
    };

    cv::Mat1f rows;
    std::vector<Item> items;
    std::vector<Source> sources;
    QStringList classes;
    bool hasOwnClasses = false; ///< rather than those of the annotations that its tiles lie in
    QString encoder;            ///< its identity, or else its name; empty if that is not known

    Roi roiOf(std::size_t row) const;
    /// The position of a class, which is added if it is new; -1 for no name.
    int labelOf(const QString& className);
    /// Throws Error for features of another encoder.
    void append(const FeatureSet& other);
};

/// A file from `embed`, TRIDENT or CLAM, or any HDF5 file with a data set `features`. Throws Error.
FeatureSet readFeatures(const QString& path);
/// Of x and y, with a header.
QByteArray layoutTable(std::span<const cv::Point2f> points);

} // namespace histolens
