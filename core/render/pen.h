#pragma once

#include "core/geometry/geometry.h"
#include "core/image/pixels.h"

namespace histolens {

/// Draws into one part of a frame. QPainter takes microseconds to start on a shape, which is too long for thousands.
class Pen {
public:
    Pen(Pixels& screen, const QRect& clip)
        : m_pixels(screen.ptr<QRgb>()), m_stride(screen.step[0] / sizeof(QRgb)), m_clip(clip)
    {
    }

    QRgb colour = 0; ///< premultiplied
    double width = 1;
    int dashPx = 0;    ///< 0 for a solid line
    QPoint dashOrigin; ///< it moves with the slide, so that the dashes of a scrolled frame join

    void line(QPointF from, QPointF to) const;
    void stroke(const Trace& trace) const;
    void fill(const Trace& rings) const;
    /// The rounded outline of a box of a few pixels.
    void speck(const QRect& box) const;

private:
    template <bool isSteep>
    void run(QPointF from, QPointF to) const;
    void span(int y, int first, int end) const;

    QRgb* m_pixels;
    std::size_t m_stride;
    QRect m_clip;
};

} // namespace histolens
