#pragma once

#include "core/detect/findings.h"
#include <QMap>

namespace histolens {

/// What a detector said about one slide.
struct SlideDetections {
    std::vector<Detection> points;
    double score = 0;   ///< Histolens's slide score, or else the maximum
    double maximum = 0; ///< of the map, or else of the points
    std::optional<double> mpp;
    bool wasTrainedOn = false;
};

// These throw Error.
/// The detections file of each slide, by slide name: from the folders of `detect`, or one CSV for each.
QMap<QString, QString> findDetections(const QString& folder);
SlideDetections readDetections(const QString& path);

} // namespace histolens
