#include "core/render/frame.h"

#include <cstring>

namespace histolens {

QRegion Frame::invalidateUnder(const Slide& slide, const std::vector<TileAddress>& tiles)
{
    QRegion touched;
    for (const TileAddress& tile : tiles) {
        const QRectF area =
            tileOnScreen(slide, tile, m_slideToScreen) + QMarginsF(chunkReach, chunkReach, chunkReach, chunkReach);
        touched += (area & QRectF(m_image.rect())).toAlignedRect();
    }
    touched &= m_blurred;
    m_outdated += touched;
    return touched;
}

void Frame::draw(QSize size, double deviceScale, Scene scene)
{
    if (m_image.size() != size) {
        m_image = QImage(size, QImage::Format_RGB32);
        invalidate();
    }
    m_image.setDevicePixelRatio(deviceScale);
    follow(scene.slideToScreen);
    scene.overlays.movePatterns(m_scrolled);
    const QRegion outdated = std::exchange(m_outdated, {});
    m_blurred = ((m_blurred - outdated) & m_image.rect()) + renderFrame(m_image, outdated, scene);
}

void Frame::follow(const QTransform& slideToScreen)
{
    const auto turnAndZoom = [](const QTransform& one) {
        return std::array{one.m11(), one.m12(), one.m21(), one.m22()};
    };
    const QPointF offset(slideToScreen.dx() - m_slideToScreen.dx(), slideToScreen.dy() - m_slideToScreen.dy());
    const bool isNear = std::abs(offset.x()) < m_image.width() && std::abs(offset.y()) < m_image.height();
    if (turnAndZoom(slideToScreen) != turnAndZoom(m_slideToScreen) || !isNear ||
        (offset - offset.toPoint()).manhattanLength() > 1e-3) {
        invalidate();
    } else if (!offset.toPoint().isNull()) {
        scroll(offset.toPoint());
    }
    m_slideToScreen = slideToScreen;
}

void Frame::scroll(QPoint offset)
{
    const QRect kept = m_image.rect().translated(offset) & m_image.rect();
    m_scrolled += offset;
    m_blurred.translate(offset);
    m_outdated = m_outdated.translated(offset) + (QRegion(m_image.rect()) - kept);
    if (m_outdated.intersected(kept) == QRegion(kept)) {
        return;
    }
    Pixels pixels = viewAsPixels(m_image);
    for (int row = 0; row < kept.height(); ++row) {
        const int y = offset.y() > 0 ? kept.bottom() - row : kept.top() + row;
        std::memmove(pixels.ptr(y, kept.x()), pixels.ptr(y - offset.y(), kept.x() - offset.x()),
                     kept.width() * sizeof(Colour));
    }
}

} // namespace histolens
