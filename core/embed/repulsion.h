#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace histolens {

/// t-SNE's repulsion by Barnes and Hut's method. The points of a leaf share one walk through the tree, which leaves
/// plain loops that the processor does several steps at a time.
class Repulsion {
public:
    explicit Repulsion(std::size_t count);

    /// Sets each point's force, not yet divided by the sum of all pairs' kernels, and returns that sum.
    double compute(std::span<const cv::Point2f> points, std::span<cv::Point2f> forces, int threads);

private:
    /// The children of node n are 2n and 2n + 1.
    struct Node {
        int first = 0;
        int end = 0;
        cv::Point2f centre, low, high;
    };
    struct Sources {
        std::vector<float> xs, ys, masses;
    };

    void split(std::span<const cv::Point2f> points, std::size_t node, int threads);
    /// Returns the sum of the leaves' diagonals.
    double measure(std::span<const cv::Point2f> points);
    void collect(const Node& leaf, std::size_t node, Sources& sources) const;
    double push(const Node& leaf, const Sources& sources, std::span<cv::Point2f> forces) const;

    std::size_t m_leaves;
    std::vector<Node> m_nodes;
    std::vector<int> m_order;
    std::vector<float> m_xs, m_ys; ///< in that order
    double m_freshSpread = 0;
};

} // namespace histolens
