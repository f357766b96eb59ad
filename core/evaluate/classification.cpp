#include "core/evaluate/classification.h"

#include "core/evaluate/roc.h"

namespace histolens {

int likeliestOf(const cv::Mat1d& probabilities, int row)
{
    return static_cast<int>(std::max_element(probabilities[row], probabilities[row] + probabilities.cols) -
                            probabilities[row]);
}

ClassMetrics measureClasses(const cv::Mat1d& probabilities, std::span<const int> labels)
{
    ClassMetrics metrics{.confusion = cv::Mat1i::zeros(probabilities.cols, probabilities.cols)};
    for (int row = 0; row < probabilities.rows; ++row) {
        ++metrics.confusion(labels[row], likeliestOf(probabilities, row));
    }
    std::vector<double> aucs;
    for (int label = 0; label < probabilities.cols; ++label) {
        const double actual = cv::sum(metrics.confusion.row(label))[0];
        metrics.f1.push_back(actual > 0 ? 2 * metrics.confusion(label, label) /
                                              (actual + cv::sum(metrics.confusion.col(label))[0])
                                        : NAN);
        metrics.weightedF1 += actual > 0 ? metrics.f1.back() * actual / probabilities.rows : 0;
        std::vector<ScoredCase> cases(probabilities.rows);
        for (int row = 0; row < probabilities.rows; ++row) {
            cases[row] = {.score = probabilities(row, label), .positive = labels[row] == label};
        }
        if (const Curve curve = rocCurve(std::move(cases)); !curve.empty()) {
            aucs.push_back(areaUnder(curve));
        }
    }
    metrics.auc = aucs.empty() ? NAN : cv::mean(aucs)[0];
    return metrics;
}

} // namespace histolens
