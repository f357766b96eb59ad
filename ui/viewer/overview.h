#pragma once

#include "core/render/camera.h"

#include <QWidget>

namespace histolens {

class SlideView;

/// The whole slide in a corner of its view, turned like it. A click or a drag goes there.
class Overview : public QWidget {
    Q_OBJECT

public:
    explicit Overview(SlideView& view);

    /// Call it when the slide, its overlays or the view's size changed.
    void refresh();
    void followCamera();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void drawImage();

    SlideView& m_view;
    Camera m_camera;
    QImage m_image; ///< null when it is outdated
};

} // namespace histolens
