#include "core/image/resample.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include <vector>

namespace histolens {
namespace {

/// For each output position along one axis, a run of source positions and their weights under a triangle filter.
struct Taps {
    int count = 0;
    std::vector<int> first;
    std::vector<float> weights; ///< [position, count]
};

Taps tapsAlong(double start, double length, int outputs, int available)
{
    const double step = length / outputs;
    const double reach = std::max(step, 1.0);
    Taps taps{.count = std::min(static_cast<int>(std::ceil(2 * reach)), available)};
    taps.first.resize(outputs);
    taps.weights.resize(static_cast<std::size_t>(outputs) * taps.count);
    auto weights = taps.weights.begin();
    for (int i = 0; i < outputs; ++i, weights += taps.count) {
        const double centre = std::clamp(start + (i + 0.5) * step, 0.0, static_cast<double>(available));
        taps.first[i] = std::clamp(cvFloor(centre - reach + 0.5), 0, available - taps.count);
        for (int k = 0; k < taps.count; ++k) {
            weights[k] = static_cast<float>(std::max(0.0, 1 - std::abs(taps.first[i] + k + 0.5 - centre) / reach));
        }
        const float total = std::accumulate(weights, weights + taps.count, 0.F);
        std::for_each_n(weights, taps.count, [&](float& weight) { weight /= total; });
    }
    return taps;
}

void addWeighted(float* sums, const uchar* bytes, int count, float weight)
{
#pragma omp simd
    for (int i = 0; i < count; ++i) {
        sums[i] += weight * static_cast<float>(bytes[i]);
    }
}

} // namespace

Pixels resample(const Pixels& source, const cv::Rect2d& box, cv::Size size)
{
    const Taps across = tapsAlong(box.x, box.width, size.width, source.cols);
    const Taps down = tapsAlong(box.y, box.height, size.height, source.rows);
    const int left = across.first.front();
    cv::Mat4f column(1, across.first.back() + across.count - left);
    cv::Mat4f row(1, size.width);
    Pixels result(size);
    const float* downWeight = down.weights.data();
    for (int y = 0; y < size.height; ++y) {
        std::fill_n(column.ptr<float>(), 4 * column.cols, 0.F);
        for (int k = 0; k < down.count; ++k) {
            addWeighted(column.ptr<float>(), source.ptr(down.first[y] + k, left), 4 * column.cols, *downWeight++);
        }
        const float* acrossWeight = across.weights.data();
        const cv::Vec4f* columns = column[0];
        cv::Vec4f* outputs = row[0];
        for (int x = 0; x < size.width; ++x) {
            const cv::Vec4f* input = columns + (across.first[x] - left);
            cv::v_float32x4 sum(0, 0, 0, 0);
            for (int k = 0; k < across.count; ++k) {
                const float weight = *acrossWeight++;
                sum = cv::v_muladd(cv::v_load(&input[k][0]), cv::v_float32x4(weight, weight, weight, weight), sum);
            }
            cv::v_store(&outputs[x][0], sum);
        }
        row.convertTo(result.row(y), CV_8U);
    }
    return result;
}

cv::Rect resampleReach(const cv::Rect2d& box, cv::Size size)
{
    const double reachX = std::max(box.width / size.width, 1.0);
    const double reachY = std::max(box.height / size.height, 1.0);
    return {cv::Point(cvFloor(box.x - reachX), cvFloor(box.y - reachY)),
            cv::Point(cvCeil(box.br().x + reachX), cvCeil(box.br().y + reachY))};
}

Pixels centreWindow(const Pixels& image, double downsample, int side)
{
    const auto fit = [&](int length) { return std::max(1, cvRound(std::min<double>(length / downsample, side))); };
    const cv::Size size(fit(image.cols), fit(image.rows));
    Pixels centre;
    if (downsample == 1) {
        centre = image(cv::Rect({(image.cols - size.width) / 2, (image.rows - size.height) / 2}, size));
    } else {
        const cv::Size2d span(size.width * downsample, size.height * downsample);
        centre = resample(image, {{(image.cols - span.width) / 2, (image.rows - span.height) / 2}, span}, size);
    }
    const cv::Size missing = cv::Size(side, side) - size;
    Pixels window;
    cv::copyMakeBorder(centre, window, missing.height / 2, (missing.height + 1) / 2, missing.width / 2,
                       (missing.width + 1) / 2, cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
    return window;
}

} // namespace histolens
