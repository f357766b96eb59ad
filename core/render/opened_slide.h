#pragma once

#include "core/job/job_control.h"
#include "core/slide/slide.h"

namespace histolens {

/// A slide with all that a view needs for its first frame.
struct OpenedSlide {
    std::shared_ptr<const Slide> slide;
    QString key;      ///< see contentKey
    QImage thumbnail; ///< stands in where no tile is ready
    QImage miniature; ///< for the overview and lists
    Level0Rect tissue;
};

/// Throws Error, and Cancelled.
OpenedSlide openSlide(const QString& path, const JobControl& job);

} // namespace histolens
