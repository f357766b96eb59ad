#include "ui/viewer/view_input.h"

#include "ui/viewer/slide_view.h"

#include <QPainterPath>
#include <QWheelEvent>

namespace histolens {

using enum Navigator::Motion;

void ViewInput::setTool(ToolKind kind)
{
    cancelStroke();
    m_kind = kind;
    if (m_view.document() != nullptr && !m_tools.contains(kind)) {
        m_tools[kind] = makeTool(kind, *m_view.document());
    }
    updateCursor();
}

void ViewInput::resetTools()
{
    m_gesture = Gesture::None;
    m_tools.clear();
    setTool(m_kind);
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
        if (const auto& click = dynamic_cast<QMouseEvent&>(event);
            m_kind == ToolKind::Move && click.button() == Qt::LeftButton) {
            m_view.navigator().zoomAt(click.position(), 2, Glide);
        } else {
            press(click);
        }
        break;
    case QEvent::MouseMove:
        move(dynamic_cast<QMouseEvent&>(event));
        break;
    case QEvent::MouseButtonRelease:
        if (m_gesture != Gesture::KeyStroke && dynamic_cast<QMouseEvent&>(event).buttons() == Qt::NoButton) {
            endGesture();
        }
        break;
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

void ViewInput::press(const QMouseEvent& event)
{
    m_lastPosition = event.position();
    const bool isLeft = event.button() == Qt::LeftButton;
    if (m_gesture != Gesture::None || (!isLeft && event.button() != Qt::MiddleButton)) {
        return;
    }
    if (isLeft && !m_isSpaceDown && tool(m_kind) != nullptr) {
        m_gesture = Gesture::MouseStroke;
        tool(m_kind)->begin(m_view.slidePointAt(event.position()));
        m_view.update();
    } else {
        m_gesture = Gesture::Panning;
    }
}

void ViewInput::move(const QMouseEvent& event)
{
    const QPointF offset = event.position() - std::exchange(m_lastPosition, event.position());
    if (m_gesture == Gesture::Panning || (m_gesture == Gesture::MouseStroke && m_isSpaceDown)) {
        m_view.navigator().pan(offset, AtOnce);
    } else if (m_gesture == Gesture::MouseStroke) {
        tool(m_kind)->extend(m_view.slidePointAt(event.position()), m_view.camera().zoom);
        m_view.update();
    }
}

void ViewInput::endGesture()
{
    if (const Gesture ended = std::exchange(m_gesture, Gesture::None);
        ended == Gesture::MouseStroke || ended == Gesture::KeyStroke) {
        tool(m_kind)->finish();
        m_view.update();
    }
}

void ViewInput::cancelStroke()
{
    if (const Gesture ended = std::exchange(m_gesture, Gesture::None);
        ended == Gesture::MouseStroke || ended == Gesture::KeyStroke) {
        tool(m_kind)->cancel();
        m_view.update();
    }
}

void ViewInput::followCamera()
{
    if (m_gesture == Gesture::KeyStroke) {
        tool(m_kind)->extend(m_view.camera().centre, m_view.camera().zoom);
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

bool ViewInput::pressKey(const QKeyEvent& event)
{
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
        if (m_gesture == Gesture::KeyStroke) {
            navigator.moveTo(navigator.target(), AtOnce);
            endGesture();
        } else if (m_gesture == Gesture::None && tool(m_kind) != nullptr) {
            navigator.moveTo(navigator.target(), AtOnce);
            m_gesture = Gesture::KeyStroke;
            tool(m_kind)->begin(m_view.camera().centre);
            m_view.update();
        }
        return true;
    case Qt::Key_Escape:
        cancelStroke();
        if (Tool* ruler = tool(ToolKind::Ruler)) {
            ruler->cancel();
            m_view.update();
        }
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
        if (tool) {
            tool->paint(painter, slideToScreen);
        }
    }
    if (m_gesture == Gesture::KeyStroke) {
        QPainterPath ring;
        ring.addEllipse(slideToScreen.map(toQt(m_view.camera().centre)), 5, 5);
        strokeWithHalo(painter, ring, QPen(Qt::black));
    }
}

} // namespace histolens
