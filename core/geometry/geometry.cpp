#include "core/geometry/geometry.h"

#include <QLineF>

#include <numbers>
#include <opencv2/geometry.hpp>

namespace histolens {

namespace {

constexpr std::size_t runEdges = 32;

bool isLong(const Level0Ring& ring)
{
    return ring.size() > 2 * runEdges;
}

std::span<const Level0Point> runAt(const Level0Ring& ring, std::size_t first)
{
    return std::span(ring).subspan(first, std::min(runEdges + 1, ring.size() - first));
}

double areaWithin(const Level0Ring& ring)
{
    double twice = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        twice += (ring[i].x - ring[i - 1].x) * (ring[i].y + ring[i - 1].y - 2 * ring[0].y);
    }
    return std::abs(twice) / 2;
}

bool edgeMeets(QPointF a, QPointF b, const Level0Rect& area)
{
    const QPointF along = b - a;
    const QPointF toCentre = toQt(area.centre()) - a;
    return area.meets(toLevel0(QRectF(a, b).normalized())) &&
           2 * std::abs(along.x() * toCentre.y() - along.y() * toCentre.x()) <=
               std::abs(along.x()) * area.height + std::abs(along.y()) * area.width;
}

} // namespace

QString nameOf(Form form)
{
    return std::array{"Polygon", "Rectangle", "Ellipse", "Line", "Arrow", "Points"}.at(static_cast<std::size_t>(form));
}

Level0Rect boxAround(std::span<const Level0Point> points)
{
    Level0Point least = points.front();
    Level0Point most = least;
    for (const Level0Point& point : points) {
        least = {.x = std::min(least.x, point.x), .y = std::min(least.y, point.y)};
        most = {.x = std::max(most.x, point.x), .y = std::max(most.y, point.y)};
    }
    return {.x = least.x, .y = least.y, .width = most.x - least.x, .height = most.y - least.y};
}

Geometry::Geometry()
{
    static const auto nothing = std::make_shared<const Data>();
    m_data = nothing;
}

Geometry::Geometry(Form form, std::vector<Part> parts)
{
    const auto data = std::make_shared<Data>(Data{.form = form, .parts = std::move(parts)});
    m_data = data;
    for (const Part& part : data->parts) {
        for (const Level0Ring& ring : part) {
            data->box = data->vertexCount == 0 ? boxAround(ring) : data->box.joinedWith(boxAround(ring));
            data->vertexCount += std::ssize(ring) - (isArea() ? 1 : 0);
            if (isArea()) {
                data->area += &ring == part.data() ? areaWithin(ring) : -areaWithin(ring);
            }
            for (std::size_t first = 0; isLong(ring) && first + 1 < ring.size(); first += runEdges) {
                data->runBoxes.push_back(boxAround(runAt(ring, first)));
            }
        }
    }
}

double Geometry::length(Mpp mpp) const
{
    double total = 0;
    for (const Part& part : parts()) {
        for (const Level0Ring& ring : part) {
            for (std::size_t i = 1; form() != Form::Points && i < ring.size(); ++i) {
                total += mpp.distanceUm(ring[i - 1], ring[i]);
            }
        }
    }
    return total;
}

double Geometry::axisAngle() const
{
    const Level0Ring& ring = parts().front().front();
    return -QLineF(toQt(form() == Form::Ellipse ? box().centre() : ring[1]), toQt(ring[0])).angle();
}

double Geometry::longestExtent(Mpp mpp) const
{
    // From the corner of the box, so that single precision is enough.
    std::vector<cv::Point2f> points;
    for (const Part& part : parts()) {
        for (const Level0Point& point : part.front()) {
            points.emplace_back((point.x - box().x) * mpp.x, (point.y - box().y) * mpp.y);
        }
    }
    std::vector<cv::Point2f> hull;
    if (!points.empty()) {
        cv::convexHull(points, hull);
    }
    double longest = 0;
    for (const cv::Point2f& a : hull) {
        for (const cv::Point2f& b : hull) {
            longest = std::max(longest, cv::norm(a - b));
        }
    }
    return longest;
}

bool Geometry::isUpright() const
{
    constexpr double toleranceDegrees = 0.05;
    return (form() == Form::Rectangle || form() == Form::Ellipse) &&
           std::abs(std::remainder(axisAngle(), 90)) < toleranceDegrees;
}

bool Geometry::contains(Level0Point point) const
{
    const Level0Rect spot = Level0Rect::around(point, 0);
    bool isInside = false;
    if (isArea() && box().meets(spot)) {
        trace(spot, 0, {}).forEachEdge([&](QPointF a, QPointF b) {
            if ((a.y() <= point.y) != (b.y() <= point.y) &&
                point.x < a.x() + (point.y - a.y()) * (b.x() - a.x()) / (b.y() - a.y())) {
                isInside = !isInside;
            }
        });
    }
    return isInside;
}

bool Geometry::outlineMeets(const Level0Rect& area) const
{
    if (isEmpty() || !box().meets(area)) {
        return false;
    }
    const Trace& near = trace(area, 0, {});
    if (form() == Form::Points) {
        return std::ranges::any_of(near.points, [&](QPointF point) { return edgeMeets(point, point, area); });
    }
    bool meets = false;
    near.forEachEdge([&](QPointF a, QPointF b) { meets = meets || edgeMeets(a, b, area); });
    return meets;
}

Geometry Geometry::mapped(const QTransform& transform) const
{
    std::vector<Part> moved = parts();
    for (Part& part : moved) {
        for (Level0Ring& ring : part) {
            std::ranges::transform(ring, ring.begin(),
                                   [&](Level0Point at) { return toLevel0(transform.map(toQt(at))); });
        }
    }
    return {form(), std::move(moved)};
}

const Trace& Geometry::trace(const Level0Rect& window, double grain, const QTransform& transform) const
{
    thread_local Trace buffer;
    Trace& result = buffer;
    result.points.clear();
    result.ends.clear();
    Level0Point last;
    const auto add = [&](Level0Point point) {
        last = point;
        result.points.emplace_back(transform.m11() * point.x + transform.m21() * point.y + transform.dx(),
                                   transform.m12() * point.x + transform.m22() * point.y + transform.dy());
    };
    const auto addRun = [&](std::span<const Level0Point> run, bool isNeeded) {
        for (std::size_t i = 1; isNeeded && i + 1 < run.size(); ++i) {
            if (std::abs(run[i].x - last.x) + std::abs(run[i].y - last.y) >= grain) {
                add(run[i]);
            }
        }
        if (run.size() > 1) {
            add(run.back());
        }
    };
    auto runBox = m_data->runBoxes.begin();
    for (const Part& part : parts()) {
        for (const Level0Ring& ring : part) {
            add(ring.front());
            if (!isLong(ring)) {
                addRun(ring, true);
            }
            // A run's chord stays within its box, so what is inside the window stays inside.
            for (std::size_t first = 0; isLong(ring) && first + 1 < ring.size(); first += runEdges, ++runBox) {
                addRun(runAt(ring, first), runBox->meets(window) && runBox->width + runBox->height >= grain);
            }
            result.ends.push_back(result.points.size());
        }
    }
    return result;
}

Geometry boxGeometry(Form form, Level0Point corner, Level0Point opposite, double degrees)
{
    constexpr int ellipseVertices = 100; // the area falls short by under 0.1%
    const QTransform turn = QTransform().rotate(degrees);
    const QRectF box = QRectF(turn.inverted().map(toQt(corner)), turn.inverted().map(toQt(opposite))).normalized();
    Level0Ring ring;
    if (form == Form::Ellipse) {
        for (int i = 0; i < ellipseVertices; ++i) {
            const double angle = 2 * std::numbers::pi * i / ellipseVertices;
            ring.push_back(
                toLevel0(box.center() + QPointF(box.width() * std::cos(angle), box.height() * std::sin(angle)) / 2));
        }
    } else {
        ring = {toLevel0(box.topLeft()), toLevel0(box.topRight()), toLevel0(box.bottomRight()),
                toLevel0(box.bottomLeft())};
    }
    ring.push_back(ring.front());
    return Geometry(form, {{ring}}).mapped(turn);
}

} // namespace histolens
