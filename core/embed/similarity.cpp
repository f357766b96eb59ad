#include "core/embed/similarity.h"

#include "core/job/parallel.h"

namespace histolens {

float SimilarityIndex::encode(const cv::Mat1f& row, std::int8_t* bytes) const
{
    const cv::Mat1f centred = row - m_mean;
    const cv::Mat stored(1, row.cols, CV_8S, bytes);
    centred.convertTo(stored, CV_8S, 127 / (cv::norm(centred, cv::NORM_INF) + 1e-30));
    return static_cast<float>(1 / std::max(1.0, cv::norm(stored)));
}

void SimilarityIndex::add(const FeatureSet& features)
{
    if (m_mean.empty()) {
        cv::reduce(features.rows, m_mean, 0, cv::REDUCE_AVG);
    }
    FeatureSet places = features;
    places.rows.release();
    m_places.append(places);
    std::size_t position = m_factors.size();
    m_bytes.resize(m_places.items.size() * m_mean.cols);
    for (int row = 0; row < features.rows.rows; ++row) {
        m_factors.push_back(encode(features.rows.row(row), &m_bytes[position++ * m_mean.cols]));
    }
}

std::vector<float> SimilarityIndex::similarities(const cv::Mat1f& query, int threads) const
{
    constexpr std::size_t chunk = 8192;
    const auto width = static_cast<std::size_t>(m_mean.cols);
    std::vector<std::int8_t> bytes(width);
    const float factor = encode(query, bytes.data());
    const std::vector<std::int16_t> wide(bytes.begin(), bytes.end());
    std::vector<float> cosines(m_factors.size());
    parallelFor((cosines.size() + chunk - 1) / chunk, threads, [&](std::size_t index) {
        for (std::size_t row = index * chunk; row < std::min((index + 1) * chunk, cosines.size()); ++row) {
            cosines[row] = static_cast<float>(std::inner_product(wide.begin(), wide.end(), &m_bytes[row * width], 0)) *
                           factor * m_factors[row];
        }
    });
    return cosines;
}

std::vector<int> greatestOf(std::span<const float> values, std::size_t count)
{
    std::vector<int> positions(std::min(count, values.size()));
    const auto valueAt = [&](int position) { return values[position]; };
    std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(values.size())), positions, std::greater(),
                                   valueAt, valueAt);
    return positions;
}

} // namespace histolens
