#include "core/engine/samples.h"

#include "core/job/parallel.h"

namespace histolens {

std::vector<Pixels> pickSamples(std::size_t available, int count, int threads,
                                const std::function<Pixels(std::size_t)>& read)
{
    // Samples of bare glass alone would give ranges far too narrow for tissue.
    constexpr std::size_t choice = 2;
    std::vector<std::pair<double, Pixels>> candidates(std::min(available, choice * count));
    parallelFor(candidates.size(), threads, [&](std::size_t index) {
        const Pixels window = read(available * (2 * index + 1) / candidates.size() / 2);
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(window, mean, deviation);
        candidates[index] = {deviation[1], window};
    });
    std::erase_if(candidates, [](const auto& one) { return one.second.empty(); });
    std::ranges::stable_sort(candidates, std::greater(), &std::pair<double, Pixels>::first);
    return candidates | std::views::values | std::views::stride(std::ssize(candidates) > count ? choice : 1) |
           std::ranges::to<std::vector>();
}

} // namespace histolens
