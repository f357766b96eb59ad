#pragma once

#include "core/job/job_control.h"
#include "core/model/model.h"
#include "core/report/slide_result.h"

namespace histolens {

struct DetectOptions {
    QStringList inputs; ///< slides, or folders to search
    QString out;
    QString region; ///< an annotation file or "x,y,width,height" to keep to; empty for all tissue
    /// Overrides the scale of a single slide. Of several, it serves those that state none.
    std::optional<double> mpp;
    std::optional<double> threshold;
    std::optional<double> smoothingUm;
    std::optional<double> nmsRadiusUm;
    Precision precision = Precision::Auto;
    int threads = 0;
};

struct SlideOutcome {
    QString slide;
    QString folder;
    QJsonObject summary; ///< empty if the slide failed
    QString error;
};

/// A folder under `parent` that is named after the slide and does not exist yet.
QString unusedResultFolder(const QString& slide, const QString& parent);

/// Scans each slide into its own folder under `options.out`. A slide that fails does not stop the others.
/// Throws Error if nothing can start, and Cancelled.
void detectSlides(const Model& model, const DetectOptions& options, const JobControl& job,
                  const std::function<void(const SlideOutcome&)>& onSlide);

} // namespace histolens
