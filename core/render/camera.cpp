#include "core/render/camera.h"

#include <algorithm>

namespace histolens {

QTransform Camera::toScreen(QSizeF view) const
{
    return QTransform()
        .translate(view.width() / 2, view.height() / 2)
        .rotate(rotation)
        .scale(flipped ? -zoom : zoom, zoom)
        .translate(-centre.x, -centre.y);
}

Level0Point Camera::slidePointAt(QPointF screen, QSizeF view) const
{
    // Undone step by step: QTransform will not invert the tiny scales of a whole slide in a small view.
    const QPointF offset =
        QTransform().rotate(-rotation).map(screen - QPointF(view.width() / 2, view.height() / 2)) / zoom;
    return {.x = centre.x + (flipped ? -offset.x() : offset.x()), .y = centre.y + offset.y()};
}

Camera Camera::showing(Level0Point point, QPointF screen, QSizeF view) const
{
    const Level0Point there = slidePointAt(screen, view);
    Camera moved = *this;
    moved.centre = {.x = centre.x + point.x - there.x, .y = centre.y + point.y - there.y};
    return moved;
}

Camera Camera::fitting(const Level0Rect& area, QSizeF view) const
{
    constexpr double filledShare = 0.94;
    const QSizeF turned = QTransform().rotate(rotation).mapRect(toQt(area)).size();
    Camera fitted = *this;
    fitted.centre = area.centre();
    fitted.zoom = filledShare * std::min(view.width() / turned.width(), view.height() / turned.height());
    return fitted;
}

Camera Camera::mirrored() const
{
    return {.centre = centre, .zoom = zoom, .rotation = -rotation, .flipped = !flipped};
}

Camera Camera::following(const Camera& before, const Camera& after) const
{
    const QSizeF noView(0, 0);
    const bool flips = before.flipped != after.flipped;
    Camera next = flips ? mirrored() : *this;
    next.centre = slidePointAt(before.toScreen(noView).map(toQt(after.centre)), noView);
    next.zoom *= after.zoom / before.zoom;
    next.rotation += after.rotation - (flips ? before.mirrored() : before).rotation;
    return next;
}

Camera Camera::towards(const Camera& target, double share) const
{
    if (share >= 1) {
        return target;
    }
    Camera between = target;
    const double ratio = target.zoom / zoom;
    between.zoom = zoom * std::pow(ratio, share);
    between.rotation = rotation + share * std::remainder(target.rotation - rotation, 360);
    const double moved = std::abs(ratio - 1) < 1e-6 ? share : (1 - zoom / between.zoom) / (1 - 1 / ratio);
    between.centre = {.x = std::lerp(centre.x, target.centre.x, moved),
                      .y = std::lerp(centre.y, target.centre.y, moved)};
    return between;
}

QJsonObject Camera::toJson() const
{
    return {{"x", centre.x}, {"y", centre.y}, {"zoom", zoom}, {"rotation", rotation}, {"flipped", flipped}};
}

std::optional<Camera> Camera::fromJson(const QJsonObject& json)
{
    const Camera camera{.centre = {.x = json["x"].toDouble(), .y = json["y"].toDouble()},
                        .zoom = json["zoom"].toDouble(),
                        .rotation = json["rotation"].toDouble(),
                        .flipped = json["flipped"].toBool()};
    return camera.zoom > 0 ? std::optional(camera) : std::nullopt;
}

} // namespace histolens
