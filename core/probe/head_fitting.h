#pragma once

#include "core/model/model.h"
#include <opencv2/core.hpp>
#include <random>
#include <stop_token>

namespace histolens {

enum class HeadKind : std::uint8_t { Mlp, Linear };

struct LabelledRows {
    cv::Mat1f rows;
    std::vector<int> labels;
    cv::Mat1f population; ///< where the examples are very few, rows that tell how features vary

    LabelledRows subset(std::span<const int> positions) const;
};

/// Fits a head on frozen features by Adam, and returns `encoder` with it and these classes. With examples to validate
/// on, it keeps the epoch with their least loss. The result has only the head's weights. Throws Cancelled.
Model fitHead(const Model& encoder, const QStringList& classes, HeadKind kind, const LabelledRows& training,
              const LabelledRows& validation, std::mt19937_64& random, const std::stop_token& stop = {});
/// That result with the encoder's weights too, ready to run or to save.
Model joinHead(const Model& encoder, Model head);

} // namespace histolens
