#pragma once

#include "core/evaluate/roc.h"
#include "core/train/detector_data.h"

namespace histolens {

/// Draws a detector's batches: each class with equal chance and, once some are mined, hard negatives among the others.
class DetectorSampler {
public:
    DetectorSampler(const DetectorData& data, int classes, const RunOptions& options)
        : m_data(data), m_classes(classes), m_options(options)
    {
    }

    /// `hard` holds what `mine` returned.
    nn::Batch batchFor(int step, const QJsonArray& hard) const;
    /// Scores fresh windows of the other classes, and the earlier hard ones, and returns those most like tumour.
    QJsonArray mine(nn::DetectorLearner& learner, int step, const QJsonArray& hard) const;
    double validate(nn::DetectorLearner& learner) const;

private:
    /// A negative is known by the seed that it is drawn from.
    Example negativeFor(qint64 seed) const;
    std::vector<ScoredCase> scoreAll(nn::DetectorLearner& learner, std::size_t count,
                                     const std::function<Example(std::size_t)>& example) const;

    const DetectorData& m_data;
    int m_classes;
    const RunOptions& m_options;
};

} // namespace histolens
