#include "core/slide/tissue_mask.h"

#include <algorithm>
#include <array>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

// In grey levels of 255, against the glass.
constexpr int leastTint = 6;
constexpr int leastShade = 40;
constexpr int leastEdge = 14;

/// Some scanners fill what they did not scan with black.
constexpr int blackLevel = 20;
constexpr double widestGapUm = 220; // a fat cell or two
constexpr double marginUm = 20;

int brightest(const Colour& colour)
{
    return std::max({colour[0], colour[1], colour[2]});
}

int darkest(const Colour& colour)
{
    return std::min({colour[0], colour[1], colour[2]});
}

cv::Mat square(double reachUm, double mpp)
{
    const int side = 2 * cvCeil(reachUm / mpp) + 1;
    return cv::getStructuringElement(cv::MORPH_RECT, {side, side});
}

/// The colour of bare glass, or white if none shows.
Colour glassColour(const Pixels& overview)
{
    // The commonest bright, nearly grey shade. Pure white is filler where the scanner did not go.
    std::array<cv::Vec4d, 256> sums{};
    for (int y = 0; y < overview.rows; y += 2) {
        for (int x = 0; x < overview.cols; x += 2) {
            const Colour& pixel = overview(y, x);
            if (darkest(pixel) >= 180 && darkest(pixel) < 254 && brightest(pixel) - darkest(pixel) <= 14) {
                sums[pixel[1]] += cv::Vec4d(pixel[0], pixel[1], pixel[2], 1);
            }
        }
    }
    const cv::Vec4d& commonest = *std::ranges::max_element(sums, {}, [](const cv::Vec4d& sum) { return sum[3]; });
    if (commonest[3] <= 0.005 * static_cast<double>(overview.total()) / 4) {
        return rgb(255, 255, 255);
    }
    Colour glass = commonest / commonest[3];
    glass[3] = 255;
    return glass;
}

} // namespace

cv::Mat1b findTissue(const Pixels& overview, double mpp)
{
    const cv::Vec4i glass = glassColour(overview);
    cv::Mat1b tissue(overview.size());
    for (int y = 0; y < overview.rows; ++y) {
        const Colour* row = overview[y];
        const Colour* below = overview[std::min(y + 1, overview.rows - 1)];
        for (int x = 0; x < overview.cols; ++x) {
            const Colour& pixel = row[x];
            const auto [least, most] = std::minmax({glass[0] - pixel[0], glass[1] - pixel[1], glass[2] - pixel[2]});
            const int tint = std::min(most - least, brightest(pixel) - darkest(pixel));
            const auto differs = [&](const Colour& next) {
                return std::abs(pixel[1] - next[1]) >= leastEdge && brightest(next) > blackLevel && darkest(next) < 254;
            };
            const bool isFiller = brightest(pixel) <= blackLevel || darkest(pixel) >= 254;
            const bool standsOut = tint >= leastTint || most >= leastShade || differs(below[x]) ||
                                   differs(row[std::min(x + 1, overview.cols - 1)]);
            tissue(y, x) = standsOut && !isFiller ? 255 : 0;
        }
    }
    cv::morphologyEx(tissue, tissue, cv::MORPH_CLOSE, square(widestGapUm / 2, mpp));
    cv::dilate(tissue, tissue, square(marginUm, mpp));
    return tissue;
}

cv::Mat1b withoutGlassRim(const cv::Mat1b& tissue, const Pixels& overview, double mpp)
{
    constexpr double rimUm = 250;
    constexpr int faintestStain = 25;
    cv::Mat1b inner;
    cv::erode(tissue, inner, square(rimUm, mpp), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
    cv::Mat1b green; // which both stains absorb
    cv::extractChannel(overview, green, 1);
    const cv::Mat1b stain = glassColour(overview)[1] - green;
    cv::Mat1b strongestNearby; // of which shrinking the slide spills a little onto the glass
    cv::dilate(stain, strongestNearby, {});
    return inner | (tissue & (stain >= faintestStain) & (stain >= strongestNearby / 4));
}

Level0Rect tissueBounds(const Pixels& picture, const Level0Rect& bounds)
{
    constexpr double typicalMpp = 40;
    cv::Mat1b tissue = findTissue(picture, typicalMpp);
    cv::morphologyEx(tissue, tissue, cv::MORPH_OPEN, square(4, 1)); // specks of dust
    const cv::Rect found = cv::boundingRect(tissue);
    if (found.empty()) {
        return bounds;
    }
    const double scale = bounds.width / picture.cols;
    return {.x = bounds.x + found.x * scale,
            .y = bounds.y + found.y * scale,
            .width = found.width * scale,
            .height = found.height * scale};
}

bool looksFluorescent(const Pixels& overview)
{
    std::size_t dark = 0;
    std::size_t glassOrStain = 0;
    for (int y = 0; y < overview.rows; ++y) {
        for (int x = 0; x < overview.cols; ++x) {
            dark += brightest(overview(y, x)) < 50 ? 1 : 0;
            glassOrStain += darkest(overview(y, x)) > 50 && brightest(overview(y, x)) > 140 ? 1 : 0;
        }
    }
    // Black filler alone is not enough: beside it, a bright-field slide is nearly all glass and stain.
    const std::size_t lit = overview.total() - dark;
    return dark * 3 > overview.total() && glassOrStain * 2 <= lit;
}

} // namespace histolens
