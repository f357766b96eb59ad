#pragma once

#include "ui/tools/tool.h"

class QKeyEvent;
class QMouseEvent;
class QNativeGestureEvent;
class QWheelEvent;

namespace histolens {

class SlideView;

/// Turns a view's mouse, trackpad and key events into camera moves and strokes of its tool.
class ViewInput {
public:
    explicit ViewInput(SlideView& view) : m_view(view) {}

    /// Returns whether the event was used.
    bool handle(QEvent& event);

    ToolKind kind() const { return m_kind; }
    void setTool(ToolKind kind);
    /// Call it when the view shows another document.
    void resetTools();
    /// Makes a shape of the vertices that were placed so far, if any.
    void completeShape();
    /// Selects the shape at a place in the view, unless one there is selected already.
    void pickAt(QPointF position);
    /// A stroke that was begun by key follows the centre of the view.
    void followCamera();
    void paint(QPainter& painter, const QTransform& slideToScreen) const;
    Tool* tool(ToolKind kind) const;

private:
    enum class Gesture : std::uint8_t { None, Panning, MouseStroke, KeyStroke };

    Pointer pointerAt(QPointF position, Qt::KeyboardModifiers modifiers) const;
    bool isStroking() const { return m_gesture == Gesture::MouseStroke || m_gesture == Gesture::KeyStroke; }
    void press(const QMouseEvent& event);
    void doubleClick(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void hover(const std::optional<Pointer>& pointer);
    bool stepsBack(const QKeyEvent& event) const;
    bool pressEnter(const QKeyEvent& event);
    void pressEscape();
    void move(const QMouseEvent& event);
    void endGesture();
    void cancelStroke();
    void scroll(const QWheelEvent& event);
    bool pinch(const QNativeGestureEvent& event);
    bool pressKey(const QKeyEvent& event);
    void updateCursor();

    SlideView& m_view;
    ToolKind m_kind = ToolKind::Move;
    std::map<ToolKind, std::unique_ptr<Tool>> m_tools;
    Gesture m_gesture = Gesture::None;
    QPointF m_lastPosition;
    std::optional<QPointF> m_clickPosition; ///< of a press that pans, until it has become a drag
    Pointer m_pointer;                      ///< the last of the stroke

    bool m_isSpaceDown = false;
};

} // namespace histolens
