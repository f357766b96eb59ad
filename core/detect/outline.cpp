#include "core/detect/outline.h"

#include "core/geometry/figure.h"

namespace histolens {

namespace {

std::vector<Geometry> rowRuns(const cv::Mat1b& region)
{
    std::vector<Geometry> runs;
    for (int y = 0; y < region.rows; ++y) {
        const uchar* row = region[y];
        const uchar* end = row + region.cols;
        const auto isSet = [](uchar pixel) { return pixel != 0; };
        const auto corner = [&](const uchar* pixel, double edge) {
            return Level0Point{.x = static_cast<double>(pixel - row), .y = edge};
        };
        for (const uchar* first = std::find_if(row, end, isSet); first != end;) {
            const uchar* gap = std::find_if_not(first, end, isSet);
            runs.push_back(boxGeometry(Form::Rectangle, corner(first, y), corner(gap, y + 1)));
            first = std::find_if(gap, end, isSet);
        }
    }
    return runs;
}

} // namespace

Geometry traceOutline(const cv::Mat1b& region)
{
    const Figure steps = Figure::unionOf(rowRuns(region));
    // Just over the height of one stair step above its diagonal. A speck would lose too much of its area.
    const Figure smooth = steps.simplified(std::min(region.rows, region.cols) > 8 ? 0.75 : 0);
    return (smooth.isValid() ? smooth : steps).toGeometry();
}

} // namespace histolens
