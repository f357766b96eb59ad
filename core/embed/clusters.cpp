#include "core/embed/clusters.h"

#include "core/base/matrix_product.h"
#include "core/job/parallel.h"
#include <random>

namespace histolens {

cv::Mat1f takeRows(const cv::Mat1f& rows, std::span<const int> positions)
{
    cv::Mat1f some(static_cast<int>(positions.size()), rows.cols);
    for (int row = 0; const int position : positions) {
        std::copy_n(rows[position], rows.cols, some[row++]);
    }
    return some;
}

MeasuredRows::MeasuredRows(cv::Mat1f features) : rows(std::move(features)), squares(rows.rows)
{
    for (int row = 0; row < rows.rows; ++row) {
        squares[row] = std::transform_reduce(rows[row], rows[row] + rows.cols, rows[row], 0.F);
    }
}

void distancesBetween(const cv::Mat1f& a, const MeasuredRows& b, cv::Mat1f& distances)
{
    distances.create(a.rows, b.rows.rows);
    for (int row = 0; row < a.rows; ++row) {
        std::ranges::copy(b.squares, distances[row]);
    }
    multiplyMatrices(a, b.rows, distances, {.turnsSecond = true, .factor = -2, .adds = true});
}

cv::Mat1i nearestCentres(const cv::Mat1f& rows, const MeasuredRows& centres, int count, int threads,
                         const std::stop_token& stop)
{
    constexpr int chunk = 512;
    cv::Mat1i nearest(rows.rows, count);
    parallelFor((rows.rows + chunk - 1) / chunk, threads, [&](std::size_t index) {
        throwIfCancelled(stop);
        const int first = static_cast<int>(index) * chunk;
        cv::Mat1f distances;
        distancesBetween(rows.rowRange(first, std::min(first + chunk, rows.rows)), centres, distances);
        for (int row = 0; row < distances.rows; ++row) {
            const auto distanceTo = [own = distances[row]](int centre) { return own[centre]; };
            std::ranges::partial_sort_copy(std::views::iota(0, distances.cols), std::span(nearest[first + row], count),
                                           {}, distanceTo, distanceTo);
        }
    });
    return nearest;
}

MeasuredRows findCentres(const cv::Mat1f& rows, int count, int rounds, std::uint64_t seed, int threads,
                         const std::stop_token& stop)
{
    std::vector<int> order(rows.rows);
    std::ranges::iota(order, 0);
    std::ranges::shuffle(order, std::mt19937_64(seed));
    const cv::Mat1f sample = takeRows(rows, std::span(order).first(std::min(rows.rows, std::max(10'000, 50 * count))));
    MeasuredRows centres(sample.rowRange(0, std::min(count, sample.rows)).clone());
    for (int round = 0; round < rounds; ++round) {
        const cv::Mat1i nearest = nearestCentres(sample, centres, 1, threads, stop);
        std::vector<float> sizes(centres.squares.size());
        for (int row = 0; row < sample.rows; ++row) {
            float* centre = centres.rows[nearest(row)];
            std::transform(
                centre, centre + sample.cols, sample[row], centre,
                [share = 1 / ++sizes[nearest(row)]](float mean, float value) { return mean + share * (value - mean); });
        }
        centres = MeasuredRows(centres.rows);
    }
    return centres;
}

} // namespace histolens
