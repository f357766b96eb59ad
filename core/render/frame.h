#pragma once

#include "core/render/frame_renderer.h"
#include "core/render/tile_plan.h"

namespace histolens {

/// The picture of a view, kept from one moment to the next so that only what changed is drawn again.
/// All places are in device pixels.
class Frame {
public:
    const QImage& image() const { return m_image; }
    /// Where a stand-in shows in place of the sharp level.
    const QRegion& blurred() const { return m_blurred; }
    bool isOutdated() const { return m_image.isNull() || !m_outdated.isEmpty(); }

    void invalidate() { m_outdated = m_image.rect(); }
    void invalidate(const QRegion& region) { m_outdated += region; }
    /// Marks the blurred parts that these tiles may sharpen, and returns them.
    QRegion invalidateUnder(const Slide& slide, const std::vector<TileAddress>& tiles);

    /// A move by whole pixels keeps what stays on the screen.
    void draw(QSize size, double deviceScale, Scene scene);

private:
    void follow(const QTransform& slideToScreen);
    void scroll(QPoint offset);

    QImage m_image;
    QTransform m_slideToScreen;
    QPoint m_scrolled;
    QRegion m_outdated;
    QRegion m_blurred;
};

} // namespace histolens
