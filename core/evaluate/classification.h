#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace histolens {

/// As scikit-learn computes them.
struct ClassMetrics {
    cv::Mat1i confusion;    ///< a row for each true class
    std::vector<double> f1; ///< NaN for a class with no examples
    double weightedF1 = 0;
    double auc = 0; ///< the mean over the classes that are present, each against the rest
};

/// `probabilities` has a row for each label, and a column for each class.
ClassMetrics measureClasses(const cv::Mat1d& probabilities, std::span<const int> labels);
int likeliestOf(const cv::Mat1d& probabilities, int row);

} // namespace histolens
