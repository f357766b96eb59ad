#include "core/evaluate/lesion_hits.h"

#include "core/base/error.h"
#include "core/geometry/spans.h"
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

/// Level 5 of a slide of 0.243 µm/px, where the official evaluation works.
constexpr double pixelUm = 32 * 0.243;
constexpr double reachUm = 37.5; // half of 75 µm, as there
constexpr double isolatedUm = 275;
constexpr double maxPixels = 2e8;

/// The outlines as pixels, each grown by the reach, and with their holes filled.
cv::Mat1b evaluationMask(const std::vector<Geometry>& tumour, const cv::Rect& pixels, double downsample)
{
    cv::Mat1b mask = cv::Mat1b::zeros(pixels.size());
    for (const Geometry& area : tumour) {
        for (const Part& part : area.parts()) {
            std::vector<cv::Point> corners;
            for (const Level0Point& point : part.front()) {
                corners.push_back(cv::Point(cvFloor(point.x / downsample), cvFloor(point.y / downsample)) -
                                  pixels.tl());
            }
            cv::fillPoly(mask, std::vector{corners}, 255);
        }
    }
    const int reach = cvCeil(reachUm / pixelUm);
    cv::Mat1b disc(2 * reach + 1, 2 * reach + 1);
    disc.forEach([&](uchar& inside, const int* at) {
        inside = std::hypot(at[0] - reach, at[1] - reach) < reachUm / pixelUm ? 1 : 0;
    });
    cv::dilate(mask, mask, disc);
    constexpr int outside = 1;
    cv::floodFill(mask, {0, 0}, outside);
    return mask != outside;
}

/// scikit-image's major axis: that of the ellipse with the same second moments.
double majorAxis(const cv::Mat1b& region)
{
    const cv::Moments moments = cv::moments(region, true);
    const double largest =
        (moments.mu20 + moments.mu02) / 2 + std::hypot((moments.mu20 - moments.mu02) / 2, moments.mu11);
    return 4 * std::sqrt(largest / moments.m00);
}

} // namespace

LesionHits matchLesions(const std::vector<Geometry>& tumour, const std::vector<Geometry>& ignored,
                        const std::vector<Detection>& detections, double mpp)
{
    const double downsample = pixelUm / mpp;
    Level0Rect box = tumour.empty() ? Level0Rect() : tumour.front().box();
    std::ranges::for_each(tumour, [&](const Geometry& area) { box = box.joinedWith(area.box()); });
    constexpr int margin = 10;
    if ((box.width / downsample + margin) * (box.height / downsample + margin) > maxPixels) {
        throw Error("its outlines span more than 100 cm²; check the scale");
    }
    const auto pixelOf = [&](double x, double y) {
        return cv::Point(cvFloor(x / downsample), cvFloor(y / downsample));
    };
    const cv::Rect pixels(pixelOf(box.x, box.y) - cv::Point(margin, margin),
                          pixelOf(box.right(), box.bottom()) + cv::Point(margin, margin));
    cv::Mat1i labels;
    cv::Mat1i facts;
    cv::Mat centres;
    const int count =
        cv::connectedComponentsWithStats(evaluationMask(tumour, pixels, downsample), labels, facts, centres, 8);

    LesionHits hits;
    std::vector<float> best(count);
    for (const Detection& detection : detections) {
        const cv::Point at = pixelOf(detection.place.x, detection.place.y);
        if (const int label = pixels.contains(at) ? labels(at - pixels.tl()) : 0; label > 0) {
            best[label] = std::max(best[label], detection.score);
        } else if (std::ranges::none_of(ignored, [&](const Geometry& area) {
                       return area.isArea() && area.contains(detection.place);
                   })) {
            hits.falsePositives.push_back(detection);
        }
    }
    for (int label = 1; label < count; ++label) {
        const cv::Rect around = cv::Rect(facts(label, cv::CC_STAT_LEFT) - 1, facts(label, cv::CC_STAT_TOP) - 1,
                                         facts(label, cv::CC_STAT_WIDTH) + 2, facts(label, cv::CC_STAT_HEIGHT) + 2);
        const cv::Mat1b region = labels(around) == label;
        const double lengthUm = majorAxis(region) * pixelUm;
        if (lengthUm < isolatedUm) {
            ++hits.isolated;
            continue;
        }
        cv::Mat depth;
        cv::Point deepest;
        cv::distanceTransform(region, depth, cv::DIST_L1, 3);
        cv::minMaxLoc(depth, nullptr, nullptr, nullptr, &deepest);
        deepest += around.tl() + pixels.tl();
        hits.lesions.push_back({.place = {.x = (deepest.x + 0.5) * downsample, .y = (deepest.y + 0.5) * downsample},
                                .lengthUm = lengthUm,
                                .score = best[label]});
    }
    return hits;
}

} // namespace histolens
