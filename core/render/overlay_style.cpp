#include "core/render/overlay_style.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

cv::Mat3b coloursOf(cv::ColormapTypes type)
{
    cv::Mat1b ramp(1, 256);
    std::ranges::iota(ramp, 0);
    cv::Mat3b colours;
    cv::applyColorMap(ramp, colours, type);
    return colours;
}

} // namespace

QColor scoreColour(ColourMap map, double score)
{
    static const cv::Mat3b viridis = coloursOf(cv::COLORMAP_VIRIDIS);
    static const cv::Mat3b cividis = coloursOf(cv::COLORMAP_CIVIDIS);
    // The low end of viridis is the purple of haematoxylin, so it is left out.
    const cv::Vec3b bgr =
        map == ColourMap::Viridis ? viridis(cvRound(70 + 185 * score)) : cividis(cvRound(255 * score));
    return {bgr[2], bgr[1], bgr[0]};
}

} // namespace histolens
