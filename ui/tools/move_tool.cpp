#include "ui/tools/move_tool.h"

#include "core/base/error.h"
#include "core/geometry/to_qt.h"
#include "core/render/shape_painter.h"
#include "ui/session/class_book.h"
#include "ui/viewer/slide_view.h"
#include <QPainter>

namespace histolens {

namespace {

constexpr double reachPx = 6;

bool addsToSelection(const Pointer& pointer)
{
    return pointer.modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier | Qt::AltModifier);
}

} // namespace

ShapeList MoveTool::shapesAt(const Pointer& pointer) const
{
    return view().settings().shownOpacity(layers::annotations) > 0
               ? editor().shown().at(pointer.place, pointer.onSlide(reachPx))
               : ShapeList();
}

ShapePtr MoveTool::reshapable() const
{
    const ShapeList& selected = editor().selected();
    if (selected.size() != 1 || selected.front()->isLocked ||
        view().settings().shownOpacity(layers::annotations) == 0) {
        return nullptr;
    }
    const Geometry& geometry = selected.front()->geometry;
    const bool hasCorners = geometry.form() == Form::Ellipse || geometry.form() == Form::Rectangle;
    const double spacing = geometry.length(Mpp::square(view().camera().zoom)) /
                           static_cast<double>(hasCorners ? 4 : geometry.vertexCount());
    return geometry.form() == Form::Points || spacing >= 1.5 * reachPx ? selected.front() : nullptr;
}

std::optional<Handle> MoveTool::handleAt(const Pointer& pointer) const
{
    const ShapePtr shape = reshapable();
    return shape ? nearestHandle(shape->geometry, pointer.place, pointer.onSlide(reachPx)) : std::nullopt;
}

/// Within a shape that is larger than the view a drag means to pan, so such a shape moves only by its outline.
bool MoveTool::grabsSelection(const Pointer& pointer) const
{
    return std::ranges::any_of(shapesAt(pointer), [&](const ShapePtr& one) {
        const Level0Rect& box = one->geometry.box();
        const bool fits = std::max(box.width, box.height) < pointer.onSlide(std::min(view().width(), view().height()));
        return editor().isSelected(*one) && !one->isLocked &&
               (fits || one->geometry.outlineMeets(Level0Rect::around(pointer.place, pointer.onSlide(reachPx))));
    });
}

bool MoveTool::takes(const Pointer& pointer) const
{
    return addsToSelection(pointer) || (!editor().selected().empty() && (handleAt(pointer) || grabsSelection(pointer)));
}

void MoveTool::begin(const Pointer& pointer)
{
    m_drag = {.from = pointer, .to = pointer};
    if (!addsToSelection(pointer)) {
        m_drag->shapes = editor().selected();
        m_drag->handle = handleAt(pointer);
        std::erase_if(m_drag->shapes, [](const ShapePtr& one) { return one->isLocked; });
    }
}

void MoveTool::extend(const Pointer& pointer)
{
    if (m_drag) {
        m_drag->to = pointer;
        m_drag->hasMoved = m_drag->hasMoved || pointer.screenDistanceTo(m_drag->from.place) >= leastDragPx;
    }
}

void MoveTool::reshape(const QString& title, const ShapePtr& shape, const std::function<Geometry()>& geometry,
                       Preview preview)
{
    submit(
        title,
        [=](const ShownShapes& now, const ShapeList&) {
            const ShapePtr current = now.shapes.find(shape->id);
            if (current->geometry != shape->geometry) {
                throw Error("The shape changed meanwhile. Try again.");
            }
            const Shape changed = reshaped(*current, geometry());
            return changed.exists() ? Edit{changed} : Edit();
        },
        std::move(preview));
}

void MoveTool::finish(const Pointer& pointer)
{
    if (!m_drag) {
        return;
    }
    const Drag drag = *m_drag;
    m_drag.reset();
    const Preview preview = [drag](QPainter& painter, const QTransform& toScreen) { drag.paint(painter, toScreen); };
    if (!drag.hasMoved) {
        if (!drag.handle) {
            click(pointer);
        }
    } else if (drag.handle) {
        reshape(
            "Move Vertex", drag.shapes.front(),
            [drag, handle = *drag.handle] {
                return withHandleMoved(drag.shapes.front()->geometry, handle, drag.to.place);
            },
            preview);
    } else if (!drag.shapes.empty()) {
        submit(
            "Move",
            [drag](const ShownShapes& now, const ShapeList&) {
                ShapeList shapes(drag.shapes.size());
                std::ranges::transform(drag.shapes, shapes.begin(),
                                       [&](const ShapePtr& one) { return now.shapes.find(one->id); });
                return moveShapes(shapes, toQt(drag.to.place) - toQt(drag.from.place));
            },
            preview);
    } else if (view().settings().shownOpacity(layers::annotations) > 0) {
        ShapeList shapes = editor().shown().within(drag.frame());
        shapes.insert(shapes.begin(), editor().selected().begin(), editor().selected().end());
        editor().select(shapes);
    }
}

void MoveTool::click(const Pointer& pointer)
{
    const ShapeList here = shapesAt(pointer);
    ShapeList selected = editor().selected();
    if (addsToSelection(pointer)) {
        if (!here.empty() && std::erase(selected, here.front()) == 0) {
            selected.push_back(here.front());
        }
        editor().select(selected);
        return;
    }
    if (here.empty()) {
        editor().select({});
        return;
    }
    // Another click goes on to the shape beneath, but not on an outline, where it may be half of a double click.
    const auto known = selected.size() == 1 ? std::ranges::find(here, selected.front()) : here.end();
    if (known != here.end() &&
        (*known)->geometry.outlineMeets(Level0Rect::around(pointer.place, pointer.onSlide(reachPx))) &&
        (*known)->dispute.isNull()) {
        return;
    }
    const ShapePtr& picked = known == here.end() || known + 1 == here.end() ? here.front() : *(known + 1);
    editor().select({picked});
    classes().setCurrent(picked->className);
}

bool MoveTool::doubleClick(const Pointer& pointer)
{
    const ShapePtr shape = reshapable();
    if (!shape) {
        return false;
    }
    const Geometry& geometry = shape->geometry;
    const Preview none = [](QPainter&, const QTransform&) {};
    if (const auto handle = handleAt(pointer)) {
        reshape("Delete Vertex", shape, [geometry, at = *handle] { return withoutVertex(geometry, at); }, none);
    } else if (geometry.outlineMeets(Level0Rect::around(pointer.place, pointer.onSlide(reachPx)))) {
        reshape("Add Vertex", shape, [=] { return withVertex(geometry, pointer.place); }, none);
    } else {
        return false;
    }
    return true;
}

Geometry MoveTool::Drag::frame() const
{
    return boxGeometry(Form::Rectangle, from.place, to.place, to.camera.levelAngle());
}

void MoveTool::Drag::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    constexpr std::size_t mostOutlines = 200;
    const QColor colour(20, 24, 30);
    if (handle) {
        paintOutline(painter, edgesMovedBy(shapes.front()->geometry, *handle, to.place), slideToScreen, colour);
    } else if (shapes.empty()) {
        paintOutline(painter, frame(), slideToScreen, colour);
    } else {
        const QTransform moved =
            QTransform::fromTranslate(to.place.x - from.place.x, to.place.y - from.place.y) * slideToScreen;
        for (std::size_t i = 0; i < shapes.size(); i += 1 + shapes.size() / mostOutlines) {
            paintOutline(painter, shapes[i]->geometry, moved, colour);
        }
    }
}

void MoveTool::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_drag && m_drag->hasMoved) {
        m_drag->paint(painter, slideToScreen);
    } else if (const ShapePtr shape = view().input().kind() == ToolKind::Move ? reshapable() : nullptr;
               shape && shape->geometry.form() != Form::Points) {
        const double reach = std::hypot(view().width(), view().height()) / 2 / view().camera().zoom;
        for (const Handle& handle : handlesWithin(shape->geometry, Level0Rect::around(view().camera().centre, reach))) {
            paintHandle(painter, slideToScreen.map(toQt(handle.place)));
        }
    }
}

} // namespace histolens
