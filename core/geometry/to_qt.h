#pragma once

#include "core/slide/geometry.h"

#include <QJsonArray>
#include <QPolygonF>

namespace histolens {

inline QPointF toQt(Level0Point point)
{
    return {point.x, point.y};
}

inline Level0Point toLevel0(QPointF point)
{
    return {.x = point.x(), .y = point.y()};
}

inline QRectF toQt(const Level0Rect& rect)
{
    return {rect.x, rect.y, rect.width, rect.height};
}

inline Level0Rect toLevel0(const QRectF& rect)
{
    return {.x = rect.x(), .y = rect.y(), .width = rect.width(), .height = rect.height()};
}

inline QPolygonF toQt(const Level0Ring& ring)
{
    QPolygonF polygon;
    for (const Level0Point& point : ring) {
        polygon.append(toQt(point));
    }
    return polygon;
}

inline QJsonArray toJson(const Level0Ring& ring)
{
    QJsonArray points;
    for (const Level0Point& point : ring) {
        points.append(QJsonArray{point.x, point.y});
    }
    return points;
}

inline Level0Ring ringFromJson(const QJsonArray& points)
{
    Level0Ring ring;
    for (const auto point : points) {
        ring.push_back({.x = point.toArray().at(0).toDouble(), .y = point.toArray().at(1).toDouble()});
    }
    return ring;
}

} // namespace histolens
