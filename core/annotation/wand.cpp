#include "core/annotation/wand.h"

#include "core/detect/outline.h"

#include <opencv2/imgproc.hpp>

namespace histolens {

Geometry wandRegion(const Slide& slide, Level0Point seed, double radius, double grain)
{
    constexpr double blurSigma = 2.5;
    constexpr double leastTolerance = 6; // of 255, so that the noise of even ground is no edge
    const int reach = std::clamp(cvRound(radius / grain), 4, 256);
    const cv::Point centre(reach, reach);
    const Level0Rect area = Level0Rect::around(seed, (reach + 0.5) * grain);
    cv::Mat image;
    cv::cvtColor(slide.read(area, {2 * reach + 1, 2 * reach + 1}).pixels, image, cv::COLOR_BGRA2BGR);
    cv::GaussianBlur(image, image, {}, blurSigma);

    // The more varied the surroundings, the more must differ to count as an edge.
    cv::Scalar mean;
    cv::Scalar tolerance;
    cv::meanStdDev(image, mean, tolerance);
    tolerance += cv::Scalar::all(leastTolerance);
    constexpr int filled = 255;
    cv::Mat1b mask(image.size() + cv::Size(2, 2), 1);
    cv::circle(mask, centre + cv::Point(1, 1), reach, 0, cv::FILLED);
    cv::floodFill(image, mask, centre, {}, nullptr, tolerance, tolerance,
                  4 | cv::FLOODFILL_FIXED_RANGE | cv::FLOODFILL_MASK_ONLY | (filled << 8));
    cv::Mat1b region = mask == filled;
    // With a margin, or closing would join the circle to the edge of the picture.
    constexpr int margin = 4;
    cv::copyMakeBorder(region, region, margin, margin, margin, margin, cv::BORDER_CONSTANT, 0);
    cv::morphologyEx(region, region, cv::MORPH_CLOSE, cv::getStructuringElement(cv::MORPH_ELLIPSE, {7, 7}));
    return traceOutline(region).mapped(
        QTransform::fromTranslate(area.x, area.y).scale(grain, grain).translate(-margin - 1, -margin - 1));
}

} // namespace histolens
