#include "core/embed/neighbours.h"

#include "core/embed/clusters.h"
#include "core/job/parallel.h"
#include <numeric>

namespace histolens {

namespace {

constexpr int clusterSize = 300;
constexpr int searchedClusters = 20;
constexpr int queriesAtOnce = 1024;

/// Keeps the nearest of what it is offered.
class Nearest {
public:
    explicit Nearest(int count) : m_count(count) {}

    /// The distances to a run of rows, of which `own` is to be skipped.
    void offer(std::span<const float> distances, int first, int own)
    {
        for (int position = first; const float distance : distances) {
            if (distance < m_bound && position != own) {
                m_found.emplace_back(distance, position);
                if (std::ssize(m_found) == 2 * m_count) {
                    trim();
                }
            }
            ++position;
        }
    }

    bool isFull() const { return std::ssize(m_found) >= m_count; }

    const std::vector<std::pair<float, int>>& trim()
    {
        std::ranges::nth_element(m_found, m_found.begin() + m_count - 1);
        m_found.resize(m_count);
        m_bound = m_found.back().first;
        return m_found;
    }

private:
    std::ptrdiff_t m_count;
    float m_bound = INFINITY;
    std::vector<std::pair<float, int>> m_found;
};

struct Partition {
    MeasuredRows sorted;
    std::vector<int> starts; ///< of each cluster's rows, and their end
    cv::Mat1i searched;      ///< for each row as it was given
};

void searchFrom(const Partition& partition, int first, int end, Neighbours& found)
{
    std::map<int, std::vector<int>> queriesOf;
    for (int row = first; row < end; ++row) {
        std::for_each_n(partition.searched[found.order[row]], partition.searched.cols,
                        [&](int cluster) { queriesOf[cluster].push_back(row); });
    }
    // Those that most of these rows ask for are the nearest, and leave little for the others to add.
    std::vector<std::pair<int, std::vector<int>>> turns(queriesOf.begin(), queriesOf.end());
    std::ranges::stable_sort(turns, std::greater(), [](const auto& turn) { return turn.second.size(); });
    std::vector nearest(end - first, Nearest(found.positions.cols));
    cv::Mat1f distances;
    const auto compare = [&](std::span<const int> queries, int from, int to) {
        constexpr int mostAtOnce = 2048;
        const cv::Mat1f asking = takeRows(partition.sorted.rows, queries);
        for (int start = from; start < to; start += mostAtOnce) {
            distancesBetween(asking, partition.sorted.range(start, std::min(start + mostAtOnce, to)), distances);
            for (int index = 0; const int query : queries) {
                nearest[query - first].offer({distances[index++], static_cast<std::size_t>(distances.cols)}, start,
                                             query);
            }
        }
    };
    for (const auto& [cluster, queries] : turns) {
        compare(queries, partition.starts[cluster], partition.starts[cluster + 1]);
    }
    for (int row = first; row < end; ++row) {
        if (!nearest[row - first].isFull()) { // its clusters were all tiny
            nearest[row - first] = Nearest(found.positions.cols);
            compare(std::array{row}, 0, partition.sorted.rows.rows);
        }
        for (int column = 0; const auto& [distance, position] : nearest[row - first].trim()) {
            found.positions(row, column) = position;
            found.squaredDistances(row, column++) = std::max(0.F, distance + partition.sorted.squares[row]);
        }
    }
}

} // namespace

Neighbours findNeighbours(const cv::Mat1f& rows, int count, int threads, const JobControl& job)
{
    job.advance("Finding neighbours", 0);
    const int clusters = rows.rows / std::max(clusterSize, count) + 1;
    const cv::Mat1i searched = nearestCentres(rows, findCentres(rows, clusters, 5, 0, threads, job.stop),
                                              std::min(clusters, searchedClusters), threads, job.stop);
    Neighbours found{.order = std::vector<int>(rows.rows),
                     .positions = cv::Mat1i(rows.rows, count),
                     .squaredDistances = cv::Mat1f(rows.rows, count)};
    std::ranges::iota(found.order, 0);
    const auto homeOf = [&](int row) { return searched(row, 0); };
    std::ranges::stable_sort(found.order, {}, homeOf);
    Partition partition{.sorted = MeasuredRows(takeRows(rows, found.order)), .searched = searched};
    for (int cluster = 0; cluster <= clusters; ++cluster) {
        partition.starts.push_back(
            static_cast<int>(std::ranges::lower_bound(found.order, cluster, {}, homeOf) - found.order.begin()));
    }
    parallelFor((rows.rows + queriesAtOnce - 1) / queriesAtOnce, threads, [&](std::size_t index) {
        const int first = static_cast<int>(index) * queriesAtOnce;
        job.advance("Finding neighbours", static_cast<double>(first) / rows.rows);
        searchFrom(partition, first, std::min(first + queriesAtOnce, rows.rows), found);
    });
    return found;
}

} // namespace histolens
