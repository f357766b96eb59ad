#include "ui/overlays/shape_overlay.h"

#include "core/geometry/to_qt.h"
#include "ui/overlays/hud.h"
#include "ui/session/session.h"
#include <QPainter>

namespace histolens {

ShapeLayer shapeLayerOf(const SlideDocument& document, const ViewSettings& settings, double deviceScale)
{
    const ClassBook& classes = document.session().classes();
    return {.picture = document.shapes().picture(),
            .classes = classes.list(),
            .hiddenClasses = classes.hidden(),
            .selected = document.shapes().selectedPositions(),
            .opacity = settings.shownOpacity(layers::annotations),
            .isFilled = settings.options().fillsShapes,
            .deviceScale = deviceScale};
}

void paintShapeNames(QPainter& painter, const SlideDocument& document, const ViewSettings& settings,
                     const QTransform& slideToScreen)
{
    constexpr std::size_t mostLabels = 60;
    constexpr int leastPx = 30;
    const ShapePicture& picture = document.shapes().picture();
    if (!settings.options().showsNames || settings.shownOpacity(layers::annotations) == 0) {
        return;
    }
    const double zoom = std::hypot(slideToScreen.m11(), slideToScreen.m12());
    const QRectF screen = painter.window();
    std::vector<std::pair<QPointF, const Shape*>> labels;
    for (const qsizetype position : picture.labelled()) {
        const Sketch& sketch = picture.sketches()[position];
        if (sketch.form <= Form::Ellipse && 2 * std::max(sketch.halfWidth, sketch.halfHeight) * zoom < leastPx) {
            continue;
        }
        const QRectF box = slideToScreen.mapRect(QRectF(sketch.x - sketch.halfWidth, sketch.y - sketch.halfHeight,
                                                        2 * sketch.halfWidth, 2 * sketch.halfHeight));
        if (const QPointF top(box.center().x(), box.top() - 6); screen.contains(top)) {
            labels.emplace_back(top, picture.shapes().all()[position].get());
        }
        if (labels.size() > mostLabels) {
            return;
        }
    }
    for (const auto& [place, shape] : labels) {
        if (!document.session().classes().hidden().contains(shape->className)) {
            const QString text = shape->dispute.isNull() ? shape->name : "Disputed: " + shape->author;
            paintLabel(painter, painter.fontMetrics().elidedText(text.left(100), Qt::ElideRight, 240), place,
                       Qt::AlignHCenter | Qt::AlignBottom,
                       shape->dispute.isNull() ? QColor(20, 24, 30, 170) : QColor(150, 80, 0, 225));
        }
    }
}

} // namespace histolens
