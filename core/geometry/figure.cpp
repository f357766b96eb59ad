#include "core/geometry/figure.h"

#include "core/base/error.h"
#include "core/job/job_control.h"

#include <geos_c.h>

#include <numeric>

namespace histolens {

namespace {

struct Context {
    std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> handle{GEOS_init_r(), GEOS_finish_r};
    std::stop_token stop;
};

Context& context()
{
    thread_local Context ofThread;
    return ofThread;
}

GEOSContextHandle_t geos()
{
    return context().handle.get();
}

GEOSCoordSequence* sequenceOf(const Level0Ring& ring)
{
    return GEOSCoordSeq_copyFromBuffer_r(geos(), &ring.front().x, ring.size(), 0, 0);
}

GEOSGeometry* collect(int type, std::vector<GEOSGeometry*> members)
{
    return GEOSGeom_createCollection_r(geos(), type, members.data(), members.size());
}

GEOSGeometry* toGeos(const Geometry& geometry)
{
    std::vector<GEOSGeometry*> members;
    for (const Part& part : geometry.parts()) {
        if (geometry.isArea()) {
            std::vector<GEOSGeometry*> rings;
            for (const Level0Ring& ring : part) {
                rings.push_back(GEOSGeom_createLinearRing_r(geos(), sequenceOf(ring)));
            }
            members.push_back(GEOSGeom_createPolygon_r(geos(), rings[0], rings.data() + 1, rings.size() - 1));
        } else if (geometry.form() != Form::Points) {
            members.push_back(GEOSGeom_createLineString_r(geos(), sequenceOf(part.front())));
        } else {
            for (const Level0Point& point : part.front()) {
                members.push_back(GEOSGeom_createPointFromXY_r(geos(), point.x, point.y));
            }
        }
    }
    const int otherType = geometry.form() == Form::Points ? GEOS_MULTIPOINT : GEOS_MULTILINESTRING;
    return members.size() == 1 ? members.front() : collect(geometry.isArea() ? GEOS_MULTIPOLYGON : otherType, members);
}

Level0Ring pointsOf(const GEOSGeometry* line)
{
    Level0Ring points(GEOSGeomGetNumPoints_r(geos(), line));
    GEOSCoordSeq_copyToBuffer_r(geos(), GEOSGeom_getCoordSeq_r(geos(), line), &points.front().x, 0, 0);
    return points;
}

void appendParts(const GEOSGeometry* geometry, int wanted, std::vector<Part>& parts)
{
    const int type = GEOSGeomTypeId_r(geos(), geometry);
    if (type >= GEOS_MULTIPOINT) {
        for (int i = 0; i < GEOSGetNumGeometries_r(geos(), geometry); ++i) {
            appendParts(GEOSGetGeometryN_r(geos(), geometry, i), wanted, parts);
        }
    } else if (type == wanted && GEOSisEmpty_r(geos(), geometry) == 0) {
        const bool isArea = type == GEOS_POLYGON;
        parts.push_back({pointsOf(isArea ? GEOSGetExteriorRing_r(geos(), geometry) : geometry)});
        for (int hole = 0; isArea && hole < GEOSGetNumInteriorRings_r(geos(), geometry); ++hole) {
            parts.back().push_back(pointsOf(GEOSGetInteriorRingN_r(geos(), geometry, hole)));
        }
    }
}

std::shared_ptr<GEOSGeometry> own(GEOSGeometry* geometry)
{
    if (geometry == nullptr) {
        throwIfCancelled(context().stop);
        throw Error("an outline is too tangled for this operation");
    }
    return {geometry, [](GEOSGeometry* finished) { GEOSGeom_destroy_r(geos(), finished); }};
}

std::shared_ptr<GEOSGeometry> rectangle(const Level0Rect& box)
{
    return own(GEOSGeom_createRectangle_r(geos(), box.x, box.y, box.right(), box.bottom()));
}

constexpr double stepsPerPixel = 100;

/// Returns whether enough of the ring is left.
bool roundAndClose(Level0Ring& ring, Form form)
{
    for (Level0Point& point : ring) {
        point = {.x = std::round(point.x * stepsPerPixel) / stepsPerPixel + 0.0,
                 .y = std::round(point.y * stepsPerPixel) / stepsPerPixel + 0.0};
    }
    if (form == Form::Points || ring.empty()) {
        return !ring.empty();
    }
    const bool isArea = form <= Form::Ellipse;
    if (isArea) {
        ring.push_back(ring.front());
    }
    ring.erase(std::ranges::unique(ring).begin(), ring.end());
    return ring.size() >= (isArea ? 4 : 2);
}

} // namespace

Figure::Figure(GEOSGeom_t* owned) : m_geos(own(owned)) {}

Figure::Figure(const Geometry& geometry) : Figure(toGeos(geometry)) {}

Figure Figure::unionOf(const std::vector<Geometry>& geometries)
{
    std::vector<GEOSGeometry*> members(geometries.size());
    std::ranges::transform(geometries, members.begin(), toGeos);
    return Figure(GEOSDisjointSubsetUnion_r(geos(), own(collect(GEOS_GEOMETRYCOLLECTION, members)).get()));
}

bool Figure::isValid() const
{
    return GEOSisValid_r(geos(), m_geos.get()) == 1;
}

double Figure::area() const
{
    double result = 0;
    GEOSArea_r(geos(), m_geos.get(), &result);
    return result;
}

Figure Figure::repaired(double gridStep) const
{
    const std::shared_ptr<GEOSMakeValidParams> method(
        GEOSMakeValidParams_create_r(geos()), [](auto* finished) { GEOSMakeValidParams_destroy_r(geos(), finished); });
    GEOSMakeValidParams_setMethod_r(geos(), method.get(), GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(geos(), method.get(), 0);
    const auto valid = own(GEOSMakeValidWithParams_r(geos(), m_geos.get(), method.get()));
    return Figure(GEOSGeom_setPrecision_r(geos(), valid.get(), gridStep, GEOS_PREC_VALID_OUTPUT));
}

Figure Figure::joinedWith(const Figure& other) const
{
    return Figure(GEOSUnion_r(geos(), m_geos.get(), other.m_geos.get()));
}

Figure Figure::without(const Figure& other) const
{
    return Figure(GEOSDifference_r(geos(), m_geos.get(), other.m_geos.get()));
}

Figure Figure::sharedWith(const Figure& other) const
{
    return Figure(GEOSIntersection_r(geos(), m_geos.get(), other.m_geos.get()));
}

double Figure::distanceTo(const Figure& other) const
{
    double result = 0;
    GEOSDistanceIndexed_r(geos(), m_geos.get(), other.m_geos.get(), &result);
    return result;
}

Level0Point Figure::innerPoint() const
{
    const auto point = own(GEOSPointOnSurface_r(geos(), m_geos.get()));
    Level0Point result;
    GEOSGeomGetX_r(geos(), point.get(), &result.x);
    GEOSGeomGetY_r(geos(), point.get(), &result.y);
    return result;
}

Figure Figure::grown(double distance) const
{
    constexpr int edgesPerQuarterCircle = 8;
    return Figure(GEOSBuffer_r(geos(), m_geos.get(), distance, edgesPerQuarterCircle));
}

Figure Figure::simplified(double tolerance) const
{
    return Figure(GEOSTopologyPreserveSimplify_r(geos(), m_geos.get(), tolerance));
}

std::vector<Figure> Figure::cutAlong(const Figure& lines) const
{
    const Figure edges = Figure(GEOSBoundary_r(geos(), m_geos.get())).joinedWith(lines);
    const GEOSGeometry* input = edges.m_geos.get();
    const Geometry faces = Figure(GEOSPolygonize_r(geos(), &input, 1)).toGeometry();
    std::vector<Figure> pieces;
    for (const Part& face : faces.parts()) {
        const Figure piece(Geometry(Form::Polygon, {face}));
        if (GEOSContains_r(geos(), m_geos.get(), own(GEOSPointOnSurface_r(geos(), piece.m_geos.get())).get()) == 1) {
            pieces.push_back(piece);
        }
    }
    return pieces;
}

Geometry Figure::toGeometry(Form form) const
{
    std::vector<Part> parts;
    appendParts(m_geos.get(), form == Form::Line ? GEOS_LINESTRING : GEOS_POLYGON, parts);
    return {form, std::move(parts)};
}

StopFigures::StopFigures(std::stop_token stop)
{
    context().stop = std::move(stop);
    GEOSContext_setInterruptCallback_r(geos(), [](void*) { return context().stop.stop_requested() ? 1 : 0; }, nullptr);
}

StopFigures::~StopFigures()
{
    context().stop = {};
}

BoxIndex::BoxIndex(const std::vector<Level0Rect>& boxes) : m_positions(boxes.size())
{
    GEOSSTRtree* tree = GEOSSTRtree_create_r(geos(), 10);
    m_tree = std::shared_ptr<GEOSSTRtree>(tree, [](GEOSSTRtree* finished) { GEOSSTRtree_destroy_r(geos(), finished); });
    std::ranges::iota(m_positions, 0);
    for (std::size_t& position : m_positions) {
        GEOSSTRtree_insert_r(geos(), tree, rectangle(boxes[position]).get(), &position);
    }
    GEOSSTRtree_build_r(geos(), tree);
}

std::vector<std::size_t> BoxIndex::meeting(const Level0Rect& area) const
{
    std::vector<std::size_t> found;
    const auto note = [](void* position, void* list) {
        static_cast<std::vector<std::size_t>*>(list)->push_back(*static_cast<std::size_t*>(position));
    };
    GEOSSTRtree_query_r(geos(), static_cast<GEOSSTRtree*>(m_tree.get()), rectangle(area).get(), note, &found);
    std::ranges::sort(found);
    return found;
}

Geometry tidied(Form form, std::vector<Part> parts, bool* wasRepaired)
{
    for (Part& part : parts) {
        for (Level0Ring& ring : part) {
            if (!roundAndClose(ring, form)) {
                ring.clear();
            }
        }
        if (!part.empty() && part.front().empty()) {
            part.clear();
        }
        std::erase(part, Level0Ring());
    }
    std::erase(parts, Part());
    const bool isOneRing = parts.size() == 1 && parts[0].size() == 1;
    if ((form == Form::Rectangle && (!isOneRing || parts[0][0].size() != 5)) || (form == Form::Ellipse && !isOneRing)) {
        form = Form::Polygon;
    }
    Geometry geometry(form, std::move(parts));
    if (!geometry.isArea() || geometry.isEmpty() || Figure(geometry).isValid()) {
        return geometry;
    }
    if (wasRepaired != nullptr) {
        *wasRepaired = true;
    }
    return Figure(geometry).repaired(1 / stepsPerPixel).toGeometry();
}

} // namespace histolens
