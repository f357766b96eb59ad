#include "core/geometry/handles.h"

#include <QLineF>

namespace histolens {

namespace {

bool isBox(const Geometry& geometry)
{
    return geometry.form() == Form::Rectangle || geometry.form() == Form::Ellipse;
}

Level0Ring cornersAround(const Geometry& geometry)
{
    const QTransform turn = QTransform().rotate(geometry.axisAngle());
    const QRectF box = toQt(geometry.mapped(turn.inverted()).box());
    Level0Ring corners;
    for (const QPointF& corner : {box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()}) {
        corners.push_back(toLevel0(turn.map(corner)));
    }
    return corners;
}

double distanceToEdge(QPointF point, QPointF a, QPointF b)
{
    const double share = QPointF::dotProduct(point - a, b - a) / QPointF::dotProduct(b - a, b - a);
    return QLineF(point, a + std::clamp(share, 0.0, 1.0) * (b - a)).length();
}

/// A rectangle with another vertex is no rectangle.
Form freeForm(const Geometry& geometry)
{
    return geometry.isArea() ? Form::Polygon : geometry.form();
}

} // namespace

std::vector<Handle> handlesWithin(const Geometry& geometry, const Level0Rect& area)
{
    const std::vector<Part> corners =
        isBox(geometry) ? std::vector<Part>{{cornersAround(geometry)}} : std::vector<Part>();
    const std::vector<Part>& parts = isBox(geometry) ? corners : geometry.parts();
    const std::size_t repeats = geometry.form() == Form::Polygon ? 1 : 0;
    std::vector<Handle> handles;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t ring = 0; ring < parts[part].size(); ++ring) {
            const Level0Ring& points = parts[part][ring];
            for (std::size_t index = 0; index + repeats < points.size(); ++index) {
                if (area.meets(Level0Rect::around(points[index], 0))) {
                    handles.push_back({.part = part, .ring = ring, .index = index, .place = points[index]});
                }
            }
        }
    }
    return handles;
}

std::optional<Handle> nearestHandle(const Geometry& geometry, Level0Point point, double reach)
{
    const std::vector<Handle> near = handlesWithin(geometry, Level0Rect::around(point, reach));
    const auto distance = [&](const Handle& handle) { return QLineF(toQt(handle.place), toQt(point)).length(); };
    return near.empty() ? std::nullopt : std::optional(std::ranges::min(near, {}, distance));
}

Geometry withHandleMoved(const Geometry& geometry, const Handle& handle, Level0Point place)
{
    if (isBox(geometry)) {
        return boxGeometry(geometry.form(), cornersAround(geometry)[(handle.index + 2) % 4], place,
                           geometry.axisAngle());
    }
    std::vector<Part> parts = geometry.parts();
    Level0Ring& ring = parts[handle.part][handle.ring];
    ring[handle.index] = place;
    if (geometry.isArea()) {
        ring.back() = ring.front();
    }
    return {geometry.form(), std::move(parts)};
}

Geometry edgesMovedBy(const Geometry& geometry, const Handle& handle, Level0Point place)
{
    if (isBox(geometry)) {
        return withHandleMoved(geometry, handle, place);
    }
    if (geometry.form() == Form::Points) {
        return {Form::Points, {{{place}}}};
    }
    const Level0Ring& ring = geometry.parts()[handle.part][handle.ring];
    const Level0Point beforeFirst = geometry.isArea() ? ring[ring.size() - 2] : place;
    const Level0Point before = handle.index > 0 ? ring[handle.index - 1] : beforeFirst;
    const Level0Point after = handle.index + 1 < ring.size() ? ring[handle.index + 1] : place;
    return {Form::Line, {{{before, place, after}}}};
}

Geometry withoutVertex(const Geometry& geometry, const Handle& handle)
{
    std::vector<Part> parts = geometry.parts();
    const std::size_t fewestOpen = geometry.form() == Form::Points ? 1 : 2;
    if (isBox(geometry) || parts[handle.part][handle.ring].size() <= (geometry.isArea() ? 4 : fewestOpen)) {
        return geometry;
    }
    Level0Ring& ring = parts[handle.part][handle.ring];
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(handle.index));
    if (geometry.isArea()) {
        ring.back() = ring.front();
    }
    return {geometry.form(), std::move(parts)};
}

Geometry withVertex(const Geometry& geometry, Level0Point point)
{
    std::vector<Part> parts = geometry.parts();
    Level0Ring* nearestRing = &parts.front().front();
    auto before = nearestRing->end();
    double least = std::numeric_limits<double>::max();
    for (Part& part : parts) {
        for (Level0Ring& ring : part) {
            for (auto end = ring.begin() + 1; end < ring.end(); ++end) {
                if (const double distance = distanceToEdge(toQt(point), toQt(end[-1]), toQt(*end)); distance < least) {
                    least = distance;
                    nearestRing = &ring;
                    before = end;
                }
            }
        }
    }
    nearestRing->insert(before, point);
    return {freeForm(geometry), std::move(parts)};
}

} // namespace histolens
