#include "ui/tools/brush.h"

#include "core/annotation/strokes.h"
#include "core/geometry/to_qt.h"
#include "ui/overlays/scan_overlay.h"
#include "ui/viewer/slide_view.h"
#include <QPainter>
#include <QPainterPath>

namespace histolens {

/// The shapes change only when a stroke ends. Until then each step adds to a picture, whatever their size.
struct Brush::Stroke {
    Pointer start;
    double radius = 0;
    bool erases = false;
    QColor colour;
    Level0Ring path;

    QImage picture;
    QTransform drawnFor;
    std::size_t drawn = 0;
    QRect covered;

    void paint(QPainter& painter, const QTransform& slideToScreen)
    {
        if (picture.size() != painter.window().size() || drawnFor != slideToScreen) {
            picture = QImage(painter.window().size(), QImage::Format_ARGB32_Premultiplied);
            picture.fill(Qt::transparent);
            drawnFor = slideToScreen;
            drawn = 0;
            covered = {};
        }
        const double reach = radius * std::hypot(slideToScreen.m11(), slideToScreen.m12());
        QPainter onPicture(&picture);
        onPicture.setPen(QPen(colour, 2 * reach, Qt::SolidLine, Qt::RoundCap));
        for (; drawn < path.size(); ++drawn) {
            const QLineF step = slideToScreen.map(QLineF(toQt(path[drawn == 0 ? 0 : drawn - 1]), toQt(path[drawn])));
            step.isNull() ? onPicture.drawPoint(step.p1()) : onPicture.drawLine(step);
            covered |=
                ((QRectF(step.p1(), step.p2()).normalized() + QMarginsF(reach, reach, reach, reach)) & picture.rect())
                    .toAlignedRect();
        }
        onPicture.end();
        painter.setOpacity(erases ? 0.6 : 0.35);
        painter.drawImage(covered.topLeft(), picture, covered);
        painter.setOpacity(1);
    }
};

void Brush::begin(const Pointer& pointer)
{
    const bool erases = m_isEraser || pointer.modifiers.testFlag(Qt::AltModifier);
    m_stroke = std::make_shared<Stroke>(pointer, pointer.onSlide(view().settings().options().brushPx / 2.0), erases,
                                        erases ? Qt::white : currentColour(), Level0Ring{pointer.place});
    m_place = pointer.place;
}

void Brush::extend(const Pointer& pointer)
{
    m_place = pointer.place;
    if (pointer.screenDistanceTo(m_stroke->path.back()) >= 2) {
        m_stroke->path.push_back(pointer.place);
    }
}

void Brush::finish(const Pointer& /*pointer*/)
{
    const std::shared_ptr<Stroke> stroke = std::exchange(m_stroke, nullptr);
    applyStroke(
        stroke->erases ? "Erase" : "Brush", stroke->start, stroke->erases,
        [path = stroke->path, radius = stroke->radius] { return brushArea(path, radius); },
        [stroke](QPainter& painter, const QTransform& toScreen) { stroke->paint(painter, toScreen); });
}

void Brush::cancel()
{
    m_stroke.reset();
}

bool Brush::hover(const std::optional<Pointer>& pointer)
{
    m_place = pointer ? std::optional(pointer->place) : std::nullopt;
    return true;
}

void Brush::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_stroke) {
        m_stroke->paint(painter, slideToScreen);
    }
    if (m_place) {
        const double radius =
            m_stroke ? m_stroke->radius * view().camera().zoom : view().settings().options().brushPx / 2.0;
        QPainterPath rim;
        rim.addEllipse(slideToScreen.map(toQt(*m_place)), radius, radius);
        strokeWithHalo(painter, rim, m_isEraser ? QPen(Qt::black, 1, Qt::DashLine) : QPen(currentColour()));
    }
}

} // namespace histolens
