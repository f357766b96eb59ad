#pragma once

#include "core/engine/precision.h"
#include "core/model/model.h"
#include "core/probe/probe_items.h"
#include <QImage>
#include <opencv2/core.hpp>

namespace histolens {

struct RoiEmbedding {
    bool isTiled = false; ///< covered with tiles at the model's scale, rather than resized whole; slides always are
    Precision precision = Precision::Auto;
    int threads = 0;
    bool usesCache = true;
};

struct RoiFeatures {
    cv::Mat1f rows;
    /// The scale at which the encoder saw the ROIs, in the middle of their range; 0 if it is not known.
    double mpp = 0;
    qsizetype cached = 0;
};

/// One vector for each ROI: the mean of its windows' features. Throws Error and Cancelled.
RoiFeatures embedRois(const std::vector<Roi>& rois, const Model& encoder, const RoiEmbedding& options,
                      const JobControl& job);
/// The class probabilities of each, embedded as the classifier's own examples were.
cv::Mat1d classifyRois(const std::vector<Roi>& rois, const Model& classifier, RoiEmbedding options,
                       const JobControl& job);
/// A small picture of a ROI. Throws Error.
QImage pictureOf(const Roi& roi, int longestSide);

} // namespace histolens
