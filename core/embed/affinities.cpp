#include "core/embed/affinities.h"

#include "core/job/parallel.h"
#include <numeric>

namespace histolens {

void toConditional(std::span<float> distances, double perplexity)
{
    cv::Mat1f excess(1, static_cast<int>(distances.size()), distances.data());
    excess -= std::ranges::min(distances);
    excess /= cv::mean(excess)[0] + 1e-30;
    cv::Mat1f weights;
    double total = 1;
    // Bisection on the logarithm of the precision.
    for (double low = -10, high = 14; high - low > 1e-3;) {
        const double middle = (low + high) / 2;
        excess.convertTo(weights, CV_32F, -std::exp(middle));
        cv::exp(weights, weights);
        total = std::reduce(weights[0], weights[0] + weights.cols);
        const double entropy =
            std::log(total) +
            std::exp(middle) * std::transform_reduce(weights[0], weights[0] + weights.cols, excess[0], 0.F) / total;
        (entropy > std::log(perplexity) ? low : high) = middle;
    }
    weights.convertTo(excess, CV_32F, 1 / total);
}

Affinities affinitiesOf(Neighbours& neighbours, double perplexity, int threads, const std::stop_token& stop)
{
    cv::Mat1f& conditional = neighbours.squaredDistances;
    const int count = conditional.rows;
    parallelFor(count, threads, [&](std::size_t row) {
        throwIfCancelled(stop);
        toConditional({conditional[static_cast<int>(row)], static_cast<std::size_t>(conditional.cols)}, perplexity);
    });
    std::vector<std::vector<std::pair<int, float>>> links(count);
    for (int row = 0; row < count; ++row) {
        throwIfCancelled(stop);
        for (int column = 0; column < conditional.cols; ++column) {
            const float weight = conditional(row, column) / static_cast<float>(2 * count);
            links[row].emplace_back(neighbours.positions(row, column), weight);
            links[neighbours.positions(row, column)].emplace_back(row, weight);
        }
    }
    parallelFor(count, threads, [&](std::size_t row) { std::ranges::sort(links[row]); });
    Affinities affinities{.starts = {0}};
    for (auto& own : links) {
        for (const auto& [partner, weight] : std::exchange(own, {})) {
            if (affinities.partners.size() > affinities.starts.back() && affinities.partners.back() == partner) {
                affinities.weights.back() += weight;
            } else if (weight > 1e-20F) {
                affinities.partners.push_back(partner);
                affinities.weights.push_back(weight);
            }
        }
        affinities.starts.push_back(affinities.partners.size());
    }
    return affinities;
}

} // namespace histolens
