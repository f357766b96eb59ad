#include "core/geometry/spans.h"

#include <QtMath>

namespace histolens {

namespace {

/// The first pixel from `least` to `most` whose centre is not before `position`.
int pixelFrom(double position, int least, int most)
{
    return qCeil(std::clamp<double>(position - 0.5, least, most));
}

} // namespace

void forEachSpan(const Trace& rings, const QRect& clip, const std::function<void(int, int, int)>& fill)
{
    thread_local std::vector<std::vector<int>> buffer;
    std::vector<std::vector<int>>& crossings = buffer;
    crossings.resize(std::max<std::size_t>(crossings.size(), clip.height()));
    int top = clip.bottom() + 1;
    int bottom = clip.top();
    rings.forEachEdge([&](QPointF a, QPointF b) {
        const int first = pixelFrom(std::min(a.y(), b.y()), clip.top(), clip.bottom() + 1);
        const int end = pixelFrom(std::max(a.y(), b.y()), clip.top(), clip.bottom() + 1);
        for (int y = first; y < end; ++y) {
            const double x = a.x() + (y + 0.5 - a.y()) * (b.x() - a.x()) / (b.y() - a.y());
            crossings[y - clip.top()].push_back(pixelFrom(x, clip.left(), clip.right() + 1));
        }
        top = std::min(top, first);
        bottom = std::max(bottom, end);
    });
    for (int y = top; y < bottom; ++y) {
        std::vector<int>& row = crossings[y - clip.top()];
        std::ranges::sort(row);
        for (std::size_t i = 1; i < row.size(); i += 2) {
            if (row[i - 1] < row[i]) {
                fill(y, row[i - 1], row[i]);
            }
        }
        row.clear();
    }
}

cv::Mat1b cellsWithin(std::span<const Geometry> areas, const Level0Rect& box, cv::Size size)
{
    cv::Mat1b mask = cv::Mat1b::zeros(size);
    const QTransform toMask = QTransform::fromTranslate(-box.x, -box.y) *
                              QTransform::fromScale(size.width / box.width, size.height / box.height);
    for (const Geometry& area : areas) {
        if (area.isArea() && area.box().meets(box)) {
            forEachSpan(area.trace(box, 0, toMask), {0, 0, size.width, size.height},
                        [&](int y, int first, int end) { std::fill(mask[y] + first, mask[y] + end, 255); });
        }
    }
    return mask;
}

} // namespace histolens
