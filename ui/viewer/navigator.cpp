#include "ui/viewer/navigator.h"

#include "ui/session/preferences.h"

#include <QWidget>

namespace histolens {

Navigator::Navigator(const QWidget& view) : m_view(view)
{
    m_glide.setDuration(170);
    m_glide.setStartValue(0.0);
    m_glide.setEndValue(1.0);
    m_glide.setEasingCurve(QEasingCurve::OutCubic);
    connect(&m_glide, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { show(m_start.towards(m_target, share.toDouble())); });
}

void Navigator::reset(const Level0Rect& bounds, const Camera& camera)
{
    m_glide.stop();
    m_bounds = bounds;
    m_camera = m_target = limited(camera);
}

double Navigator::limitedZoom(double zoom) const
{
    constexpr double closest = 16;
    constexpr double smallestSlidePx = 100;
    return std::clamp(zoom, std::min(1.0, smallestSlidePx / std::max(m_bounds.width, m_bounds.height)), closest);
}

Camera Navigator::limited(Camera camera) const
{
    camera.zoom = limitedZoom(camera.zoom);
    camera.rotation = std::remainder(camera.rotation, 360);
    // The centre may leave the slide a little, but some of the slide always shows.
    const double slack = 0.25 * std::min(m_view.width(), m_view.height()) / camera.zoom;
    camera.centre = {.x = std::clamp(camera.centre.x, m_bounds.x - slack, m_bounds.x + m_bounds.width + slack),
                     .y = std::clamp(camera.centre.y, m_bounds.y - slack, m_bounds.y + m_bounds.height + slack)};
    return camera;
}

void Navigator::moveTo(const Camera& camera, Motion motion)
{
    m_glide.stop();
    m_start = m_camera;
    m_target = limited(camera);
    if (motion == Motion::Glide && preferences::animate.get()) {
        m_glide.start();
    } else {
        show(m_target);
    }
}

void Navigator::show(const Camera& camera)
{
    if (const Camera before = std::exchange(m_camera, camera); before != camera) {
        Q_EMIT moved(before);
    }
}

void Navigator::pan(QPointF offset, Motion motion)
{
    Camera moved = motion == Motion::Glide ? m_target : m_camera;
    moved.centre = moved.slidePointAt(-offset, {0, 0});
    moveTo(moved, motion);
}

void Navigator::zoomAt(QPointF screen, double factor, Motion motion)
{
    Camera zoomed = m_target;
    zoomed.zoom = limitedZoom(m_target.zoom * factor);
    moveTo(zoomed.showing(m_camera.slidePointAt(screen, m_view.size()), screen, m_view.size()), motion);
}

void Navigator::setZoom(double zoom)
{
    Camera zoomed = m_target;
    zoomed.zoom = zoom;
    moveTo(zoomed, Motion::Glide);
}

void Navigator::turn(double degrees, Motion motion)
{
    Camera turned = m_target;
    turned.rotation += degrees;
    moveTo(turned, motion);
}

} // namespace histolens
