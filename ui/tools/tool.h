#pragma once

#include "core/render/camera.h"
#include <QTransform>
#include <memory>
#include <optional>

class QPainter;

namespace histolens {

class SlideView;

enum class ToolKind : std::uint8_t {
    Move,
    Ruler,
    Include,
    Exclude,
    Rectangle,
    Box,
    Ellipse,
    Polygon,
    Freehand,
    Polyline,
    Line,
    Arrow,
    Points,
    Brush,
    Eraser,
    Wand,
    AddLesion,
    ExtendLesion,
    TrimLesion,
    SplitLesion,
    MeasureLesion,
    Inspect
};

/// Where the mouse is, or for a stroke by key the centre of the view.
struct Pointer {
    Level0Point place;
    Camera camera;
    Qt::KeyboardModifiers modifiers;

    /// A length on the screen, in level-0 pixels.
    double onSlide(double screenPx) const { return screenPx / camera.zoom; }
    double screenDistanceTo(Level0Point other) const
    {
        return std::hypot(place.x - other.x, place.y - other.y) * camera.zoom;
    }
};

/// What the pointer does on one slide.
class Tool {
public:
    /// Less than this on the screen is a click, not a drag.
    static constexpr double leastDragPx = 4;

    Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    /// Whether a press here starts a stroke. If not, a drag pans the slide.
    virtual bool takes(const Pointer& /*pointer*/) const { return true; }
    virtual void begin(const Pointer& pointer) = 0;
    virtual void extend(const Pointer& pointer) = 0;
    virtual void finish(const Pointer& pointer) = 0;
    /// Drops a stroke in progress, and anything that the tool still shows.
    virtual void cancel() = 0;
    virtual void paint(QPainter& painter, const QTransform& slideToScreen) const = 0;

    /// A press that it did not take was released where it began.
    virtual void click(const Pointer& /*pointer*/) {}
    /// Returns whether the tool used it.
    virtual bool doubleClick(const Pointer& /*pointer*/) { return false; }
    /// The pointer moved with no button down, or left. Returns whether the tool now looks different.
    virtual bool hover(const std::optional<Pointer>& /*pointer*/) { return false; }

    /// Whether it holds a shape that takes several strokes, which can be completed or lose its last one.
    virtual bool isUnfinished() const { return false; }
    virtual void complete() {}
    virtual void stepBack() {}
};

/// For the document that the view shows.
std::unique_ptr<Tool> makeTool(ToolKind kind, SlideView& view);

} // namespace histolens
