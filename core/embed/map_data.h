#pragma once

#include "core/embed/feature_set.h"
#include "core/model/model.h"
#include "core/workspace/workspace.h"

namespace histolens {

// What a t-SNE map is made from and coloured by. Failures throw Error and Cancelled.

struct MapSource {
    enum class Kind : std::uint8_t { Slide, AllSlides, Annotations, Images, File };

    Kind kind = Kind::Slide;
    QString path;      ///< of the images or the feature file
    SlideRecord slide; ///< the one that is open, if any
};

/// A feature file's tiles are linked to the workspace's slide of the same name or code.
FeatureSet featuresFor(const MapSource& source, const Workspace& workspace, const Model& encoder,
                       const JobControl& job);

enum class Colouring : std::uint8_t { Cluster, Class, Slide, Score };

/// A group for each row, or -1, or else a score, or NaN.
struct Groups {
    QStringList names;
    std::vector<int> numbers;
    std::vector<float> scores;
};

Groups groupsBy(Colouring colouring, FeatureSet set, int clusters, const Workspace& workspace, const Model& detector,
                const JobControl& job);
/// Each point with what it is of, and its group or score. Slides of the workspace go by their codes.
QByteArray mapTable(const FeatureSet& set, std::span<const cv::Point2f> points, const Groups& groups);

} // namespace histolens
