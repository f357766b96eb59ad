#include "ui/viewer/overview.h"

#include "ui/overlays/hud.h"
#include "ui/overlays/review_overlay.h"
#include "ui/viewer/slide_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace histolens {

Overview::Overview(SlideView& view) : QWidget(&view), m_view(view)
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    setCursor(Qt::PointingHandCursor);
    setAccessibleName("Overview");
}

void Overview::refresh()
{
    m_image = {};
    if (m_view.document() == nullptr) {
        return;
    }
    const Level0Rect& bounds = m_view.document()->info().bounds;
    const QSizeF turned = QTransform().rotate(m_view.camera().rotation).mapRect(toQt(bounds)).size();
    const QSizeF room = QSizeF(240, 180).boundedTo(m_view.size().toSizeF() / 5.5);
    resize(turned.scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({24, 24}));
    move(m_view.width() - width() - hudMargin, hudMargin);
    m_camera = m_view.camera();
    m_camera.centre = bounds.centre();
    m_camera.zoom = std::min(width() / turned.width(), height() / turned.height());
    update();
}

void Overview::followCamera()
{
    if (m_view.camera().rotation != m_camera.rotation || m_view.camera().flipped != m_camera.flipped) {
        refresh();
    }
    update();
}

void Overview::drawImage()
{
    const SlideDocument& document = *m_view.document();
    const double scale = devicePixelRatioF();
    const QTransform slideToDevice = m_camera.toScreen(size()) * QTransform::fromScale(scale, scale);
    m_image = QImage(qCeil(width() * scale), qCeil(height() * scale), QImage::Format_RGB32);
    m_image.fill(palette().color(QPalette::Dark));
    {
        QPainter painter(&m_image);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.setTransform(slideToDevice);
        painter.drawImage(toQt(document.info().bounds), document.opened().miniature);
    }
    Pixels pixels = viewAsPixels(m_image);
    m_view.settings().adjuster().apply(pixels);
    m_view.overlay().cells(slideToDevice, scale / 2).paint(pixels, m_image.rect());
    if (m_view.settings().options().showsSeen) {
        QPainter painter(&m_image);
        paintSeen(painter, document, slideToDevice);
    }
    m_image.setDevicePixelRatio(scale);
}

void Overview::paintEvent(QPaintEvent* /*event*/)
{
    if (m_view.document() == nullptr) {
        return;
    }
    if (m_image.isNull()) {
        drawImage();
    }
    QPainter painter(this);
    painter.drawImage(QPointF(), m_image);
    // Both cameras are turned alike, so the view is an upright rectangle here.
    QRectF seen({}, (m_view.size().toSizeF() * m_camera.zoom / m_view.camera().zoom).expandedTo({5, 5}));
    seen.moveCenter(m_camera.toScreen(size()).map(toQt(m_view.camera().centre)));
    QPainterPath outline;
    outline.addRect(seen);
    strokeWithHalo(painter, outline, QPen(QColor(20, 24, 30), 1.5));
    painter.setPen(QColor(60, 66, 76));
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
}

void Overview::mousePressEvent(QMouseEvent* event)
{
    m_view.setFocus();
    mouseMoveEvent(event);
}

void Overview::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton)) {
        Camera there = m_view.navigator().target();
        there.centre = m_camera.slidePointAt(event->position(), size());
        m_view.navigator().moveTo(there, Navigator::Motion::AtOnce);
    }
}

} // namespace histolens
