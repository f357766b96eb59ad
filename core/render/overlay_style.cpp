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

QColor classColour(int index)
{
    // Okabe and Ito's, which most people can tell apart, and then hues a golden angle apart.
    static constexpr std::array<QRgb, 8> first{0x0072b2, 0xe69f00, 0x009e73, 0xf0e442,
                                               0xd55e00, 0x56b4e9, 0xcc79a7, 0x303030};
    return index < std::ssize(first) ? QColor(first.at(index))
                                     : QColor::fromHsv(index * 137 % 360, 220, index % 2 == 0 ? 240 : 150);
}

} // namespace histolens
