#include "ui/tools/shape_tool.h"

#include "core/annotation/strokes.h"
#include "core/geometry/figure.h"
#include "core/geometry/to_qt.h"
#include "ui/overlays/scan_overlay.h"
#include "ui/session/session.h"
#include "ui/viewer/slide_view.h"
#include <QPainter>
#include <QPainterPath>

namespace histolens {

ShapeTool::ShapeTool(SlideView& view) : m_view(view), m_document(*view.document()) {}

void ShapeTool::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    for (const auto& waiting : m_previews) {
        if (const auto preview = waiting.lock()) {
            (*preview)(painter, slideToScreen);
        }
    }
    paintStroke(painter, slideToScreen);
}

ClassBook& ShapeTool::classes() const
{
    return m_document.session().classes();
}

QColor ShapeTool::currentColour() const
{
    return classes().list().colourOf(classes().current());
}

QString ShapeTool::classToDraw() const
{
    if (m_view.settings().shownOpacity(layers::annotations) == 0) {
        m_view.settings().reveal(layers::annotations);
    }
    classes().setCurrent(QString(classes().current()));
    return classes().current();
}

void ShapeTool::submit(const QString& title, const Change& change, Preview preview)
{
    // The preview lasts as long as the editor holds this request.
    const auto kept = std::make_shared<const Preview>(std::move(preview));
    std::erase_if(m_previews, [](const auto& one) { return one.expired(); });
    m_previews.emplace_back(kept);
    editor().editSelected(title, change, [&editor = editor(), kept](const Step& step) {
        if (step.after.size() == 1 && !editor.isSelected(*step.after.front())) {
            editor.select(step.after);
        }
    });
}

void ShapeTool::add(const Geometry& geometry)
{
    const auto make = [geometry, className = classToDraw()](const ShownShapes&, const ShapeList&) {
        return Edit{{.geometry = tidied(geometry), .className = className}};
    };
    submit("Draw " + nameOf(geometry.form()), make,
           [geometry, colour = currentColour()](QPainter& painter, const QTransform& toScreen) {
               paintOutline(painter, geometry, toScreen, colour);
           });
}

void ShapeTool::applyStroke(const QString& title, const Pointer& start, bool erases,
                            const std::function<Geometry()>& stroke, Preview preview)
{
    const auto change = [=, className = classToDraw(),
                         reach = start.onSlide(m_view.settings().options().brushPx / 2.0)](const ShownShapes& shown,
                                                                                           const ShapeList& selected) {
        if (erases) {
            return eraseStroke(shown, selected, stroke());
        }
        const bool joinsSelected = start.modifiers.testFlag(Qt::ShiftModifier);
        return paintStrokeOnto(joinsSelected ? selected : shown.at(start.place, reach), className, stroke());
    };
    submit(title, change, std::move(preview));
}

void paintHandle(QPainter& painter, QPointF place)
{
    if (painter.window().contains(place.toPoint())) {
        painter.fillRect(QRect(place.toPoint() - QPoint(3, 3), QSize(7, 7)), QColor(20, 24, 30));
        painter.fillRect(QRect(place.toPoint() - QPoint(2, 2), QSize(5, 5)), Qt::white);
    }
}

} // namespace histolens
