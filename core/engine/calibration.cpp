#include "core/engine/calibration.h"

#include <algorithm>

namespace histolens {

Watcher Calibration::watcher()
{
    return [this](std::size_t output, const cv::Mat1f& rows) {
        cv::Mat least;
        cv::Mat most;
        cv::Mat1f mean;
        cv::reduce(rows, least, 0, cv::REDUCE_MIN);
        cv::reduce(rows, most, 0, cv::REDUCE_MAX);
        cv::reduce(rows, mean, 0, cv::REDUCE_AVG);
        const std::scoped_lock lock(m_mutex);
        Seen& seen = m_seen[output];
        seen.least = seen.means.empty() ? least : cv::min(least, seen.least);
        seen.most = seen.means.empty() ? most : cv::max(most, seen.most);
        seen.means.push_back(mean);
    };
}

ChannelRanges Calibration::ranges(std::size_t output) const
{
    Seen seen = m_seen.at(output);
    // In an order of their own, so that the sum does not depend on which thread came first.
    std::ranges::sort(seen.means, [](const cv::Mat1f& a, const cv::Mat1f& b) {
        return std::lexicographical_compare(a[0], a[0] + a.cols, b[0], b[0] + b.cols);
    });
    cv::Mat1f all;
    cv::vconcat(seen.means, all);
    ChannelRanges ranges{.least = seen.least, .most = seen.most};
    cv::reduce(all, ranges.means, 0, cv::REDUCE_AVG);
    return ranges;
}

} // namespace histolens
