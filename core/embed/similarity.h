#pragma once

#include "core/embed/feature_set.h"

namespace histolens {

/// Finds the rows that are most like a query, by the cosine of their differences from the mean row.
/// It keeps a byte for each value, because a search takes as long as reading them does.
class SimilarityIndex {
public:
    /// The first set gives the mean. Throws Error for features of another encoder.
    void add(const FeatureSet& features);

    /// Without its rows.
    const FeatureSet& places() const { return m_places; }
    /// From -1 to 1, for each row.
    std::vector<float> similarities(const cv::Mat1f& query, int threads = 0) const;

private:
    /// Returns the factor that gives the bytes a length of one.
    float encode(const cv::Mat1f& row, std::int8_t* bytes) const;

    FeatureSet m_places;
    cv::Mat1f m_mean;
    std::vector<std::int8_t> m_bytes;
    std::vector<float> m_factors;
};

/// The positions of the `count` greatest values, greatest first.
std::vector<int> greatestOf(std::span<const float> values, std::size_t count);

} // namespace histolens
