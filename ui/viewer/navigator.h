#pragma once

#include "core/render/camera.h"

#include <QVariantAnimation>

class QWidget;

namespace histolens {

/// Moves a view's camera, at once or in a short glide, and keeps it on the slide.
class Navigator : public QObject {
    Q_OBJECT

public:
    enum class Motion : std::uint8_t { AtOnce, Glide };

    explicit Navigator(const QWidget& view);

    const Camera& camera() const { return m_camera; }
    /// Where the camera will come to rest.
    const Camera& target() const { return m_target; }
    /// Starts on another slide, without a signal.
    void reset(const Level0Rect& bounds, const Camera& camera);

    void moveTo(const Camera& camera, Motion motion);
    /// The slide moves by `offset` on the screen.
    void pan(QPointF offset, Motion motion);
    void zoomAt(QPointF screen, double factor, Motion motion);
    void setZoom(double zoom);
    void turn(double degrees, Motion motion);

Q_SIGNALS:
    void moved(const histolens::Camera& before);

private:
    Camera limited(Camera camera) const;
    double limitedZoom(double zoom) const;
    void show(const Camera& camera);

    const QWidget& m_view;
    Level0Rect m_bounds{.width = 1, .height = 1};
    Camera m_camera;
    Camera m_start;
    Camera m_target;
    QVariantAnimation m_glide;
};

} // namespace histolens
