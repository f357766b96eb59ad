#pragma once

#include "core/detect/findings.h"
#include "core/image/pixels.h"
#include "core/render/heat_picture.h"
#include "core/render/overlay_style.h"

#include <array>

class QPainter;

namespace histolens {

/// Paints the layers that are made of cells. Its cost depends on the pixels painted, never on what was found.
class OverlayPainter {
public:
    /// Either picture may be null; both must outlive the painter. `deviceScale` sets the width of lines.
    OverlayPainter(const HeatPicture& heat, const MaxPyramid& mask, const OverlayStyle& style,
                   const QTransform& slideToScreen, double deviceScale);

    /// Shows the likeliest classes in place of the scores. The map must outlive the painter.
    void showClasses(const MaxPyramid& classMap);
    /// Shifts the hatching and the stripes, so that they join those of a frame that was scrolled by `offset`.
    void movePatterns(QPoint offset);

    /// Paints over `area` of `screen`. Threads may paint different areas at once.
    void paint(Pixels& screen, const QRect& area) const;

private:
    void paintMask(Pixels& target, const QRect& area) const;
    void paintScores(Pixels& target, const QRect& area) const;
    void paintStates(Pixels& target, const QRect& area) const;

    const HeatPicture* m_heat;
    const MaxPyramid* m_mask;
    const MaxPyramid* m_classMap = nullptr;
    OverlayStyle m_style;
    QTransform m_screenToSlide;
    int m_lineWidth;
    int m_patternPhase = 0;
    uchar m_threshold;
    std::array<QRgb, 256> m_fill{}; ///< premultiplied, by score or class
};

/// Paints NMS points as rings that shrink with the zoom, so that they never hide the lesion beneath.
void paintPoints(QPainter& painter, const std::vector<Detection>& points, const QTransform& slideToScreen,
                 double screenPxPerUm, double opacity);

/// Whether a pixel of the hatching that marks what was not analysed falls here, and its colour.
bool isOnHatch(int x, int y, int lineWidth);
QColor hatchColour();

} // namespace histolens
