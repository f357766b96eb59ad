#include "core/embed/repulsion.h"

#include "core/job/parallel.h"
#include <bit>
#include <numeric>

namespace histolens {

namespace {

constexpr std::size_t leafSize = 16;
/// A node stands in for its points if it is smaller than this share of its distance.
constexpr float openingRatio = 0.7F;
/// A tree serves until its leaves have spread by this much. Those that overlap would make the work quadratic.
constexpr double mostSpread = 1.15;

} // namespace

Repulsion::Repulsion(std::size_t count)
    : m_leaves(std::bit_ceil((count + leafSize - 1) / leafSize)), m_nodes(2 * m_leaves), m_order(count), m_xs(count),
      m_ys(count)
{
    std::ranges::iota(m_order, 0);
    m_nodes[1].end = static_cast<int>(count);
    for (std::size_t node = 1; node < m_leaves; ++node) {
        const int middle = std::midpoint(m_nodes[node].first, m_nodes[node].end);
        m_nodes[2 * node] = {.first = m_nodes[node].first, .end = middle};
        m_nodes[2 * node + 1] = {.first = middle, .end = m_nodes[node].end};
    }
}

void Repulsion::split(std::span<const cv::Point2f> points, std::size_t node, int threads)
{
    if (node >= m_leaves) {
        return;
    }
    const std::span own(m_order.begin() + m_nodes[node].first, m_order.begin() + m_nodes[node].end);
    const auto extent = [&](float cv::Point2f::* axis) {
        const auto [least, most] =
            std::ranges::minmax(own | std::views::transform([&](int point) { return points[point].*axis; }));
        return most - least;
    };
    const auto axis = extent(&cv::Point2f::x) > extent(&cv::Point2f::y) ? &cv::Point2f::x : &cv::Point2f::y;
    std::ranges::nth_element(own, own.begin() + (m_nodes[2 * node].end - m_nodes[node].first), {},
                             [&](int point) { return points[point].*axis; });
    const auto splitChild = [&](std::size_t child) { split(points, 2 * node + child, threads / 2); };
    threads > 1 ? parallelFor(2, 2, splitChild) : (splitChild(0), splitChild(1));
}

double Repulsion::measure(std::span<const cv::Point2f> points)
{
    double spread = 0;
    for (std::size_t index = m_nodes.size() - 1; index > 0; --index) {
        Node& node = m_nodes[index];
        node = {.first = node.first, .end = node.end, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
        const auto add = [&](const Node& part) {
            node.centre +=
                part.centre * (static_cast<float>(part.end - part.first) / static_cast<float>(node.end - node.first));
            node.low = {std::min(node.low.x, part.low.x), std::min(node.low.y, part.low.y)};
            node.high = {std::max(node.high.x, part.high.x), std::max(node.high.y, part.high.y)};
        };
        if (index < m_leaves) {
            add(m_nodes[2 * index]);
            add(m_nodes[2 * index + 1]);
            continue;
        }
        for (int place = node.first; place < node.end; ++place) {
            const cv::Point2f point = points[m_order[place]];
            m_xs[place] = point.x;
            m_ys[place] = point.y;
            add({.end = 1, .centre = point, .low = point, .high = point});
        }
        spread += cv::norm(node.high - node.low);
    }
    return spread;
}

void Repulsion::collect(const Node& leaf, std::size_t node, Sources& sources) const
{
    const auto& [first, end, centre, low, high] = m_nodes[node];
    const cv::Point2f away(centre.x - std::clamp(centre.x, leaf.low.x, leaf.high.x),
                           centre.y - std::clamp(centre.y, leaf.low.y, leaf.high.y));
    // The kernel is smooth within a distance of one, so a tiny node may be as near as it likes.
    constexpr float softening = 0.05F;
    if ((high - low).dot(high - low) < openingRatio * openingRatio * (away.dot(away) + softening)) {
        sources.xs.push_back(centre.x);
        sources.ys.push_back(centre.y);
        sources.masses.push_back(static_cast<float>(end - first));
    } else if (node >= m_leaves) {
        sources.xs.insert(sources.xs.end(), m_xs.begin() + first, m_xs.begin() + end);
        sources.ys.insert(sources.ys.end(), m_ys.begin() + first, m_ys.begin() + end);
        sources.masses.resize(sources.xs.size(), 1);
    } else {
        collect(leaf, 2 * node, sources);
        collect(leaf, 2 * node + 1, sources);
    }
}

double Repulsion::push(const Node& leaf, const Sources& sources, std::span<cv::Point2f> forces) const
{
    const float* xs = sources.xs.data();
    const float* ys = sources.ys.data();
    const float* masses = sources.masses.data();
    const std::size_t count = sources.xs.size();
    double total = 0;
    for (int place = leaf.first; place < leaf.end; ++place) {
        const float x = m_xs[place];
        const float y = m_ys[place];
        float sum = 0;
        float forceX = 0;
        float forceY = 0;
#pragma omp simd reduction(+ : sum, forceX, forceY)
        for (std::size_t source = 0; source < count; ++source) {
            const float dx = x - xs[source];
            const float dy = y - ys[source];
            const float kernel = 1 / (1 + dx * dx + dy * dy);
            const float weight = masses[source] * kernel;
            sum += weight;
            forceX += weight * kernel * dx;
            forceY += weight * kernel * dy;
        }
        forces[m_order[place]] = {forceX, forceY};
        total += sum - 1; // without the point itself
    }
    return total;
}

double Repulsion::compute(std::span<const cv::Point2f> points, std::span<cv::Point2f> forces, int threads)
{
    if (measure(points) >= mostSpread * m_freshSpread) {
        split(points, 1, threadCount(threads));
        m_freshSpread = measure(points);
    }
    const std::size_t leavesAtOnce = std::min<std::size_t>(m_leaves, 32);
    std::vector<double> totals(m_leaves / leavesAtOnce);
    parallelFor(totals.size(), threads, [&](std::size_t index) {
        Sources sources;
        for (const Node& leaf : std::span(m_nodes).subspan(m_leaves + index * leavesAtOnce, leavesAtOnce)) {
            sources.xs.clear();
            sources.ys.clear();
            sources.masses.clear();
            collect(leaf, 1, sources);
            totals[index] += push(leaf, sources, forces);
        }
    });
    return std::accumulate(totals.begin(), totals.end(), 1e-9);
}

} // namespace histolens
