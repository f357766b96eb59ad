#include "core/embed/tsne.h"

#include "core/base/process.h"
#include "core/embed/affinities.h"
#include "core/embed/clusters.h"
#include "core/embed/repulsion.h"
#include "core/job/parallel.h"

#include <random>
#include <unordered_map>

namespace histolens {

namespace {

constexpr int exaggeratedSteps = 200;
constexpr int allSteps = 700;
constexpr float exaggeration = 12;
constexpr float momentum = 0.8F;
constexpr float longestStep = 5;
constexpr double layoutSeconds = 0.1;

/// The different rows, centred and scaled so that float32 distances lose nothing, and each given row's place among
/// them.
std::pair<cv::Mat1f, std::vector<int>> distinctRows(const cv::Mat1f& rows)
{
    std::unordered_map<std::string_view, int> numbers;
    std::vector<int> firsts;
    std::vector<int> places;
    for (int row = 0; row < rows.rows; ++row) {
        const auto [entry, isNew] =
            numbers.emplace(std::string_view(rows.ptr<char>(row), rows.cols * sizeof(float)), firsts.size());
        places.push_back(entry->second);
        if (isNew) {
            firsts.push_back(row);
        }
    }
    cv::Mat1f distinct = takeRows(rows, firsts);
    distinct /= cv::norm(distinct, cv::NORM_INF) + 1e-30;
    cv::Mat1f mean;
    cv::reduce(distinct, mean, 0, cv::REDUCE_AVG);
    for (int row = 0; row < distinct.rows; ++row) {
        distinct.row(row) -= mean;
    }
    return {distinct, places};
}

/// The first two principal components, very small, which keeps the layout's large structure (Kobak and Berens 2019).
Layout2d startingLayout(const cv::Mat1f& rows, std::span<const int> order, std::uint64_t seed)
{
    cv::RNG random(std::mt19937_64{seed}());
    const cv::Mat1f sample =
        takeRows(rows, order | std::views::stride(order.size() / 2000 + 1) | std::ranges::to<std::vector>());
    cv::Mat1f axes(2, rows.cols);
    random.fill(axes, cv::RNG::NORMAL, 0, 1);
    for (int round = 0; round < 20; ++round) {
        axes = axes * sample.t() * sample;
        cv::normalize(axes.row(0), axes.row(0));
        cv::normalize(axes.row(1) - axes.row(0) * axes.row(0).dot(axes.row(1)), axes.row(1));
    }
    const double scale = 1e-4 * std::sqrt(sample.rows) / (cv::norm(sample * axes.row(0).t()) + 1e-30);
    Layout2d points;
    for (const int row : order) {
        const auto along = [&](int axis) {
            return static_cast<float>(scale * rows.row(row).dot(axes.row(axis)) + random.gaussian(1e-6));
        };
        points.emplace_back(along(0), along(1));
    }
    return points;
}

cv::Point2f attractionOn(std::size_t point, const Layout2d& points, const Affinities& affinities)
{
    const cv::Point2f own = points[point];
    const cv::Point2f* all = points.data();
    const int* partners = affinities.partners.data();
    const float* weights = affinities.weights.data();
    const std::size_t end = affinities.starts[point + 1];
    float x = 0;
    float y = 0;
#pragma omp simd reduction(+ : x, y)
    for (std::size_t link = affinities.starts[point]; link < end; ++link) {
        const float dx = own.x - all[partners[link]].x;
        const float dy = own.y - all[partners[link]].y;
        const float pull = weights[link] / (1 + dx * dx + dy * dy);
        x += pull * dx;
        y += pull * dy;
    }
    return {x, y};
}

/// Gradient descent with momentum, and a gain for each coordinate.
class Descent {
public:
    Descent(Layout2d start, Affinities affinities, int threads)
        : points(std::move(start)), m_affinities(std::move(affinities)), m_threads(threads), m_repulsion(points.size()),
          m_pushes(points.size()), m_moves(points.size()), m_gains(points.size(), {1, 1})
    {
    }

    void step(float pull)
    {
        constexpr std::size_t chunk = 512;
        const auto push = static_cast<float>(1 / m_repulsion.compute(points, m_pushes, m_threads));
        const float rate = static_cast<float>(points.size()) / pull;
        parallelFor((points.size() + chunk - 1) / chunk, m_threads, [&](std::size_t index) {
            for (std::size_t point = index * chunk; point < std::min((index + 1) * chunk, points.size()); ++point) {
                const cv::Point2f gradient = pull * attractionOn(point, points, m_affinities) - push * m_pushes[point];
                cv::Point2f& move = m_moves[point];
                for (const auto axis : {&cv::Point2f::x, &cv::Point2f::y}) {
                    float& gain = m_gains[point].*axis;
                    gain = (move.*axis > 0) != (gradient.*axis > 0) ? gain + 0.2F : gain * 0.8F + 0.01F;
                    move.*axis = momentum * move.*axis - rate * gain * gradient.*axis;
                }
                move *= std::min(1.F, longestStep / std::sqrt(move.dot(move) + 1e-30F));
            }
        });
        std::ranges::transform(points, m_moves, points.begin(), std::plus());
    }

    Layout2d points;

private:
    Affinities m_affinities;
    int m_threads;
    Repulsion m_repulsion;
    Layout2d m_pushes, m_moves, m_gains;
};

} // namespace

Layout2d tsne(const cv::Mat1f& rows, const TsneOptions& options, const JobControl& job,
              const std::function<void(const Layout2d&)>& onLayout)
{
    const auto [distinct, places] = distinctRows(rows);
    if (distinct.rows < 2) {
        return Layout2d(rows.rows);
    }
    const double perplexity = std::clamp((distinct.rows - 1) / 3.0, 1.0, options.perplexity);
    Neighbours neighbours =
        findNeighbours(distinct, std::min(distinct.rows - 1, cvCeil(3 * perplexity)), options.threads, job);
    Descent descent(startingLayout(distinct, neighbours.order, options.seed),
                    affinitiesOf(neighbours, perplexity, options.threads, job.stop), options.threads);
    std::vector<int> numbers(distinct.rows);
    for (int number = 0; const int row : neighbours.order) {
        numbers[row] = number++;
    }
    neighbours = {};
    const auto layout = [&] {
        return places | std::views::transform([&](int place) { return descent.points[numbers[place]]; }) |
               std::ranges::to<Layout2d>();
    };

    double nextShown = 0;
    for (int step = 0; step < allSteps; ++step) {
        job.advance("Laying out", static_cast<double>(step) / allSteps);
        // A handful of points would only be pulled onto each other.
        descent.step(step < exaggeratedSteps && distinct.rows > 100 ? exaggeration : 1);
        if (onLayout && steadySeconds() > nextShown) {
            onLayout(layout());
            nextShown = steadySeconds() + layoutSeconds;
        }
    }
    return layout();
}

} // namespace histolens
