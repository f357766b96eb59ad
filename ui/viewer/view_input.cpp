#include "ui/viewer/view_input.h"

#include "ui/viewer/slide_view.h"

#include <QPainterPath>
#include <QWheelEvent>

namespace histolens {

using enum Navigator::Motion;

void ViewInput::setTool(ToolKind kind)
{
    cancelStroke();
    completeShape();
    hover(std::nullopt);
    m_kind = kind;
    if (m_view.document() != nullptr && !m_tools.contains(kind)) {
        m_tools[kind] = makeTool(kind, m_view);
    }
    m_view.update();
    updateCursor();
}

void ViewInput::resetTools()
{
    m_gesture = Gesture::None;
    m_tools.clear();
    setTool(m_kind);
}

void ViewInput::completeShape()
{
    if (Tool* current = tool(m_kind); current != nullptr && !isStroking()) {
        current->complete();
    }
}

void ViewInput::pickAt(QPointF position)
{
    completeShape();
    ShapeEditor& editor = m_view.document()->shapes();
    const Pointer pointer = pointerAt(position, {});
    const ShapeList here = editor.shown().at(pointer.place, pointer.onSlide(Tool::leastDragPx));
    if (!here.empty() && std::ranges::none_of(here, [&](const ShapePtr& one) { return editor.isSelected(*one); })) {
        editor.select({here.front()});
    }
}

Tool* ViewInput::tool(ToolKind kind) const
{
    const auto found = m_tools.find(kind);
    return found == m_tools.end() ? nullptr : found->second.get();
}

bool ViewInput::handle(QEvent& event)
{
    switch (event.type()) {
    case QEvent::MouseButtonPress:
        press(dynamic_cast<QMouseEvent&>(event));
        break;
    case QEvent::MouseButtonDblClick:
        doubleClick(dynamic_cast<QMouseEvent&>(event));
        break;
    case QEvent::MouseMove:
        move(dynamic_cast<QMouseEvent&>(event));
        break;
    case QEvent::MouseButtonRelease:
        release(dynamic_cast<QMouseEvent&>(event));
        break;
    case QEvent::Leave:
        hover(std::nullopt);
        return false;
    case QEvent::ShortcutOverride:
        event.setAccepted(stepsBack(dynamic_cast<QKeyEvent&>(event)));
        return event.isAccepted();
    case QEvent::Wheel:
        scroll(dynamic_cast<QWheelEvent&>(event));
        break;
    case QEvent::NativeGesture:
        return pinch(dynamic_cast<QNativeGestureEvent&>(event));
    case QEvent::KeyPress:
        return pressKey(dynamic_cast<QKeyEvent&>(event));
    case QEvent::KeyRelease:
        if (const auto& key = dynamic_cast<QKeyEvent&>(event); key.key() == Qt::Key_Space && !key.isAutoRepeat()) {
            m_isSpaceDown = false;
            updateCursor();
        }
        return false;
    case QEvent::FocusOut:
        m_isSpaceDown = false;
        updateCursor();
        return false;
    default:
        return false;
    }
    updateCursor();
    event.accept();
    return true;
}

Pointer ViewInput::pointerAt(QPointF position, Qt::KeyboardModifiers modifiers) const
{
    return {.place = m_view.slidePointAt(position), .camera = m_view.camera(), .modifiers = modifiers};
}

void ViewInput::press(const QMouseEvent& event)
{
    m_lastPosition = event.position();
    const bool isLeft = event.button() == Qt::LeftButton;
    if (m_gesture != Gesture::None || (!isLeft && event.button() != Qt::MiddleButton)) {
        return;
    }
    m_pointer = pointerAt(event.position(), event.modifiers());
    const bool isForTool = isLeft && !m_isSpaceDown;
    if (isForTool && tool(m_kind)->takes(m_pointer)) {
        m_gesture = Gesture::MouseStroke;
        tool(m_kind)->begin(m_pointer);
        m_view.update();
    } else {
        m_gesture = Gesture::Panning;
        m_clickPosition = isForTool ? std::optional(event.position()) : std::nullopt;
    }
}

void ViewInput::doubleClick(const QMouseEvent& event)
{
    const bool isForTool = event.button() == Qt::LeftButton && !m_isSpaceDown && m_gesture == Gesture::None;
    const Pointer pointer = pointerAt(event.position(), event.modifiers());
    if (isForTool && tool(m_kind)->doubleClick(pointer)) {
        m_view.update();
    } else if (isForTool && m_kind == ToolKind::Move && event.modifiers() == Qt::NoModifier) {
        m_view.navigator().zoomAt(event.position(), 2, Glide);
    } else {
        press(event);
    }
}

void ViewInput::move(const QMouseEvent& event)
{
    const QPointF offset = event.position() - std::exchange(m_lastPosition, event.position());
    if (m_gesture == Gesture::Panning || (m_gesture == Gesture::MouseStroke && m_isSpaceDown)) {
        if (m_clickPosition && QLineF(*m_clickPosition, event.position()).length() >= Tool::leastDragPx) {
            m_clickPosition.reset();
        }
        m_view.navigator().pan(offset, AtOnce);
    } else if (m_gesture == Gesture::MouseStroke) {
        m_pointer = pointerAt(event.position(), event.modifiers());
        tool(m_kind)->extend(m_pointer);
        m_view.update();
    } else if (m_gesture == Gesture::None) {
        hover(pointerAt(event.position(), event.modifiers()));
    }
}

void ViewInput::hover(const std::optional<Pointer>& pointer)
{
    if (Tool* current = tool(m_kind); current != nullptr && current->hover(pointer)) {
        m_view.update();
    }
}

void ViewInput::release(const QMouseEvent& event)
{
    if (m_gesture == Gesture::KeyStroke || event.buttons() != Qt::NoButton) {
        return;
    }
    if (std::exchange(m_clickPosition, std::nullopt)) {
        tool(m_kind)->click(m_pointer);
    }
    endGesture();
}

void ViewInput::endGesture()
{
    const bool wasStroking = isStroking();
    m_gesture = Gesture::None;
    if (wasStroking) {
        tool(m_kind)->finish(m_pointer);
        m_view.update();
    }
}

void ViewInput::cancelStroke()
{
    if (isStroking()) {
        tool(m_kind)->cancel();
        m_view.update();
    }
    m_gesture = Gesture::None;
    m_clickPosition.reset();
}

void ViewInput::followCamera()
{
    if (m_gesture == Gesture::KeyStroke) {
        m_pointer = pointerAt(QRectF(m_view.rect()).center(), m_pointer.modifiers);
        tool(m_kind)->extend(m_pointer);
    } else if (m_view.underMouse()) {
        hover(pointerAt(m_lastPosition, {}));
    }
}

void ViewInput::scroll(const QWheelEvent& event)
{
    Navigator& navigator = m_view.navigator();
    // Some systems turn a modified wheel into a sideways one.
    const double notches = (event.angleDelta().y() != 0 ? event.angleDelta().y() : event.angleDelta().x()) / 120.0;
    const bool isTrackpad =
        event.deviceType() == QInputDevice::DeviceType::TouchPad || event.phase() != Qt::NoScrollPhase;
    const bool hasShift = event.modifiers().testFlag(Qt::ShiftModifier);
    if (event.modifiers().testFlag(Qt::ControlModifier)) {
        ViewSettings& settings = m_view.settings();
        settings.setOpacity(layers::heatmap, settings.layer(layers::heatmap).opacity + 0.05 * notches);
    } else if (event.modifiers().testFlag(Qt::AltModifier)) {
        const int width = m_view.settings().options().brushPx;
        const int wanted = qRound(width * std::exp2(notches / 4));
        m_view.settings().set(&ViewSettings::Options::brushPx,
                              std::clamp(wanted, ViewSettings::leastBrushPx, ViewSettings::mostBrushPx));
    } else if (isTrackpad && !hasShift) {
        navigator.pan(event.pixelDelta().isNull() ? event.angleDelta() / 2.0 : event.pixelDelta(), AtOnce);
    } else if (!isTrackpad && hasShift) {
        navigator.turn(5 * notches, Glide);
    } else if (event.phase() != Qt::ScrollMomentum) {
        navigator.zoomAt(event.position(), std::exp2(notches / 2), isTrackpad ? AtOnce : Glide);
    }
}

bool ViewInput::pinch(const QNativeGestureEvent& event)
{
    switch (event.gestureType()) {
    case Qt::ZoomNativeGesture:
        m_view.navigator().zoomAt(event.position(), 1 + event.value(), AtOnce);
        return true;
    case Qt::PanNativeGesture:
        m_view.navigator().pan(event.delta(), AtOnce);
        return true;
    default:
        return false; // fingers always turn a little in a pinch, and the slide should not
    }
}

/// While a shape is unfinished, the keys that delete and undo take back its last vertex.
bool ViewInput::stepsBack(const QKeyEvent& event) const
{
    return !isStroking() && tool(m_kind)->isUnfinished() &&
           (event.key() == Qt::Key_Backspace || event.key() == Qt::Key_Delete || event.matches(QKeySequence::Undo));
}

bool ViewInput::pressEnter(const QKeyEvent& event)
{
    if (m_kind == ToolKind::Move) {
        return false;
    }
    m_view.navigator().moveTo(m_view.navigator().target(), AtOnce);
    if (m_gesture == Gesture::KeyStroke) {
        endGesture();
        completeShape();
    } else if (tool(m_kind)->isUnfinished()) {
        completeShape();
    } else if (m_gesture == Gesture::None) {
        m_gesture = Gesture::KeyStroke;
        m_pointer = pointerAt(QRectF(m_view.rect()).center(), event.modifiers());
        tool(m_kind)->begin(m_pointer);
    }
    m_view.update();
    return true;
}

void ViewInput::pressEscape()
{
    if (!isStroking() && !tool(m_kind)->isUnfinished()) {
        m_view.document()->shapes().select({});
    }
    cancelStroke();
    for (const auto& [kind, one] : m_tools) {
        one->cancel();
    }
    m_view.update();
}

bool ViewInput::pressKey(const QKeyEvent& event)
{
    if (stepsBack(event)) {
        tool(m_kind)->stepBack();
        m_view.update();
        return true;
    }
    const double step = std::min(m_view.width(), m_view.height()) / (event.isAutoRepeat() ? 16.0 : 6.0);
    const bool hasShift = event.modifiers().testFlag(Qt::ShiftModifier);
    Navigator& navigator = m_view.navigator();
    switch (event.key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        navigator.pan({event.key() == Qt::Key_Left ? step : -step, 0}, Glide);
        return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
        if (const double sign = event.key() == Qt::Key_Up ? 1 : -1; hasShift) {
            navigator.setZoom(navigator.target().zoom * std::exp2(sign / 2));
        } else {
            navigator.pan({0, sign * step}, Glide);
        }
        return true;
    case Qt::Key_Space:
        m_isSpaceDown = true;
        updateCursor();
        return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return pressEnter(event);
    case Qt::Key_Escape:
        pressEscape();
        return false; // it also leaves full screen
    default:
        return false;
    }
}

void ViewInput::updateCursor()
{
    Qt::CursorShape shape = m_kind == ToolKind::Move ? Qt::ArrowCursor : Qt::CrossCursor;
    if (m_gesture == Gesture::Panning) {
        shape = Qt::ClosedHandCursor;
    } else if (m_isSpaceDown) {
        shape = Qt::OpenHandCursor;
    }
    if (m_view.cursor().shape() != shape) {
        m_view.setCursor(shape);
    }
}

void ViewInput::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    for (const auto& [kind, tool] : m_tools) {
        tool->paint(painter, slideToScreen);
    }
    if (m_gesture == Gesture::KeyStroke) {
        QPainterPath ring;
        ring.addEllipse(slideToScreen.map(toQt(m_view.camera().centre)), 5, 5);
        strokeWithHalo(painter, ring, QPen(Qt::black));
    }
}

} // namespace histolens
