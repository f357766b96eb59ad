#pragma once

#include "core/evaluate/froc.h"
#include "core/evaluate/slide_truth.h"

namespace histolens {

struct EvaluateOptions {
    QString detections;
    TruthOptions truth;
    std::optional<double> mpp; ///< for the slides whose scale is not known otherwise
    int threads = 0;
    std::uint64_t seed = 0;
};

/// A figure with its 95% bootstrap interval over slides.
struct Estimate {
    Curve curve; ///< empty if the figure cannot be had
    double value = 0;
    double low = 0;
    double high = 0;

    /// Such as "0.697 (0.612 to 0.780)".
    QString text() const;
};

/// A missed lesion, or a false positive.
struct Mistake {
    QString slide;
    QString path; ///< empty if the slide is not at hand
    Level0Point place;
    double value = 0; ///< the lesion's length in µm, or the detection's score
};

struct Evaluation {
    int slides = 0;
    int lesions = 0;
    int isolated = 0;
    Estimate froc;
    Estimate auc;
    Estimate aucOfMaximum;               ///< with the paper's slide score
    std::vector<Mistake> missed;         ///< largest first
    std::vector<Mistake> falsePositives; ///< highest first
    QStringList leftOut;
    QStringList trainedOn;
    QStringList notices;
};

/// Throws Error, UnknownClasses and Cancelled.
Evaluation evaluate(const EvaluateOptions& options, const JobControl& job);

} // namespace histolens
