#include "core/detect/outline.h"

#include "core/base/error.h"

#include <geos_c.h>
#include <memory>

namespace histolens {
namespace {

GEOSContextHandle_t geos()
{
    thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context(GEOS_init_r(),
                                                                                                    GEOS_finish_r);
    return context.get();
}

using Geometry = std::shared_ptr<GEOSGeometry>;

Geometry own(GEOSGeometry* geometry)
{
    if (geometry == nullptr) {
        throw Error("a candidate's outline could not be traced");
    }
    return {geometry, [](GEOSGeometry* finished) { GEOSGeom_destroy_r(geos(), finished); }};
}

Geometry rowRuns(const cv::Mat1b& region)
{
    std::vector<GEOSGeometry*> runs;
    for (int y = 0; y < region.rows; ++y) {
        const uchar* row = region[y];
        const uchar* end = row + region.cols;
        const auto isSet = [](uchar pixel) { return pixel != 0; };
        for (const uchar* first = std::find_if(row, end, isSet); first != end;) {
            const uchar* last = std::find_if_not(first, end, isSet);
            runs.push_back(GEOSGeom_createRectangle_r(geos(), static_cast<double>(first - row), y,
                                                      static_cast<double>(last - row), y + 1));
            first = std::find_if(last, end, isSet);
        }
    }
    return own(GEOSGeom_createCollection_r(geos(), GEOS_GEOMETRYCOLLECTION, runs.data(), runs.size()));
}

std::vector<cv::Point2d> pointsOf(const GEOSGeometry* ring)
{
    std::vector<cv::Point2d> points(GEOSGeomGetNumPoints_r(geos(), ring));
    GEOSCoordSeq_copyToBuffer_r(geos(), GEOSGeom_getCoordSeq_r(geos(), ring), &points.front().x, 0, 0);
    return points;
}

} // namespace

std::vector<std::vector<cv::Point2d>> traceOutline(const cv::Mat1b& region)
{
    const Geometry steps = own(GEOSUnaryUnion_r(geos(), rowRuns(region).get()));
    // Just over the height of one stair step above its diagonal. A speck would lose too much of its area.
    const double tolerance = std::min(region.rows, region.cols) > 8 ? 0.75 : 0;
    const Geometry smooth = own(GEOSTopologyPreserveSimplify_r(geos(), steps.get(), tolerance));
    const GEOSGeometry* polygon = GEOSisValid_r(geos(), smooth.get()) == 1 ? smooth.get() : steps.get();
    std::vector rings(1, pointsOf(GEOSGetExteriorRing_r(geos(), polygon)));
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos(), polygon); ++hole) {
        rings.push_back(pointsOf(GEOSGetInteriorRingN_r(geos(), polygon, hole)));
    }
    return rings;
}

} // namespace histolens
