#pragma once

#include "core/model/model.h"
#include <opencv2/core.hpp>

namespace histolens {

// Each matrix has a row for each window.

/// Logits from features. A network that has its head within it gave logits already.
cv::Mat1f applyHead(const Model& model, const cv::Mat1f& features);
/// The softmax of each row, or the sigmoid of a single column.
cv::Mat1d probabilities(const cv::Mat1f& logits);
/// The logarithm of the odds of one class against all others, as a column.
cv::Mat1f logOdds(const cv::Mat1d& probabilities, int classIndex);

} // namespace histolens
