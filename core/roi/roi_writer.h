#pragma once

#include "core/roi/roi_plan.h"

namespace histolens {

/// Makes the files of a plan's images. Any thread may use it, and its arguments must outlive it.
class RoiWriter {
public:
    /// `maskValues` has the value in the masks for each label of the plan, from 0 on.
    RoiWriter(const Slide& slide, const RoiPlan& plan, const RoiOptions& options, const std::vector<uchar>& maskValues);

    QString imageSuffix(const PlannedRoi& roi) const { return roi.isHuge() ? "tif" : m_options.format; }
    static QString maskSuffix(const PlannedRoi& roi) { return roi.isHuge() ? "tif" : "png"; }
    /// Returns false if part of the image cannot be read from the slide. An empty path skips the mask. Throws Error.
    bool write(const PlannedRoi& roi, const QString& imagePath, const QString& maskPath, const JobControl& job) const;
    /// What all files of the plan will take, from a sample.
    qint64 estimateBytes(const JobControl& job) const;

private:
    std::optional<Pixels> imageOf(const PlannedRoi& part, const std::stop_token& stop) const;
    cv::Mat1b maskOf(const PlannedRoi& part) const;
    QByteArray encoded(const cv::Mat& pixels, const QString& format) const;
    bool stream(const PlannedRoi& roi, const QString& path, bool isMask, const JobControl& job) const;

    const Slide& m_slide;
    const RoiPlan& m_plan;
    const RoiOptions& m_options;
    cv::Mat1b m_maskValues;
};

} // namespace histolens
