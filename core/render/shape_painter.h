#pragma once

#include "core/annotation/shape_class.h"
#include "core/render/pen.h"
#include "core/render/shape_picture.h"
#include <QBitArray>
#include <QSet>
#include <QTransform>

class QPainter;

namespace histolens {

/// A slide's shapes, and how they are shown.
struct ShapeLayer {
    ShapePicture picture;
    ClassList classes;
    QSet<QString> hiddenClasses;
    QBitArray selected; ///< by position
    double opacity = 0;
    bool isFilled = false;
    double deviceScale = 1;
};

constexpr QRgb selectionColour = 0xffffe600;

/// Paints shapes with no more detail than their size on the screen can show.
class ShapePainter {
public:
    /// Finds what may show within `screen`. The layer must outlive the painter.
    ShapePainter(const ShapeLayer& layer, const QTransform& slideToScreen, const QRect& screen);

    /// Threads may paint different areas at once.
    void paint(Pixels screen, const QRect& area) const;

private:
    struct Placed {
        QRect box;
        std::int32_t position = 0;
    };
    int marginOf(Form form) const;
    void paintShape(Pen& pen, const Placed& placed, const Level0Rect& window) const;
    const Trace& cornersOf(const Sketch& sketch) const;
    void draw(const Pen& pen, const Trace& trace, Form form) const;

    const ShapeLayer& m_layer;
    QTransform m_toScreen;
    double m_zoom;
    double m_pointRadius;
    std::vector<QRgb> m_colours; ///< by class; 0 for a hidden one
    std::vector<std::vector<Placed>> m_rows;
};

/// One outline, with a line that reaches this far to each side.
void paintOutline(QPainter& painter, const Geometry& geometry, const QTransform& slideToScreen, const QColor& colour,
                  double reach = 0.5);

} // namespace histolens
