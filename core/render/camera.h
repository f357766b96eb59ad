#pragma once

#include "core/geometry/to_qt.h"
#include "core/slide/geometry.h"

#include <QJsonObject>
#include <QTransform>
#include <optional>

namespace histolens {

/// How a slide lies in a view. Screen lengths are logical pixels.
struct Camera {
    Level0Point centre;
    double zoom = 1;     ///< screen pixels for each level-0 pixel
    double rotation = 0; ///< degrees clockwise on the screen
    bool flipped = false;

    QTransform toScreen(QSizeF view) const;
    /// The angle on the slide, in degrees, of lines that are level on the screen.
    double levelAngle() const { return std::remainder(flipped ? rotation : -rotation, 90); }
    Level0Point slidePointAt(QPointF screen, QSizeF view) const;

    /// This camera moved so that `point` appears at `screen`.
    Camera showing(Level0Point point, QPointF screen, QSizeF view) const;

    /// This camera moved and zoomed so that `area` just fits.
    Camera fitting(const Level0Rect& area, QSizeF view) const;

    /// What is on the screen, with left and right swapped.
    Camera mirrored() const;

    /// This camera after the same change on the screen that took another from `before` to `after`.
    Camera following(const Camera& before, const Camera& after) const;

    /// The camera at `share` of the way to `target`. A point that both show at one place stays there.
    Camera towards(const Camera& target, double share) const;

    QJsonObject toJson() const;
    static std::optional<Camera> fromJson(const QJsonObject& json);

    bool operator==(const Camera&) const = default;
};

} // namespace histolens
