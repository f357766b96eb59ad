#pragma once

#include "core/base/remarks.h"
#include "core/roi/label_map.h"
#include "core/slide/slide.h"

namespace histolens {

struct RoiOptions {
    static constexpr int leastTilePx = 16;
    static constexpr int mostTilePx = 8192;

    std::optional<double> mpp; ///< of the images; the slide's own if empty
    int tilePx = 0;            ///< 0 for whole regions
    double minCoverage = 0.5;  ///< the least share of a tile that its class must cover
    QStringList classes;       ///< all if empty
    QString format = "png";    ///< png, jpg or tif
    bool withMasks = true;
    bool blanksOutside = false;
    bool namesSlide = false;
    bool overwrites = false; ///< an earlier export of this slide
    int threads = 0;
};

/// A slide with its shapes.
struct RoiSource {
    std::shared_ptr<const Slide> slide;
    QString key;
    std::optional<Mpp> mpp;
    ShapeList shapes;
};

/// One image to be written.
struct PlannedRoi {
    Level0Rect box;
    cv::Size size;
    int label = 0;
    double coverage = 0;
    ShapePtr shape; ///< null for a tile

    /// Whether it is streamed into a pyramid, rather than held in memory.
    bool isHuge() const;
};

struct RoiPlan {
    LabelMap labels;
    std::vector<PlannedRoi> rois;
    std::optional<Mpp> mpp; ///< of the images
    Remarks remarks;
};

/// Throws Error if there is nothing to export, or too much.
RoiPlan planRois(const RoiSource& source, const RoiOptions& options, const JobControl& job);

} // namespace histolens
