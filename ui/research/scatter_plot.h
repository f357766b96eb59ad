#pragma once

#include "core/embed/tsne.h"
#include "core/probe/probe_items.h"
#include "ui/look/plot.h"
#include <QCache>

namespace histolens {

/// Very many points, which can be dragged, zoomed, pointed at and lassoed.
class ScatterPlot : public Plot {
    Q_OBJECT

public:
    ScatterPlot();

    /// With `fits`, the view follows them.
    void setPoints(Layout2d points, bool fits);
    const Layout2d& points() const { return m_points; }
    /// One for each point.
    void setColours(std::vector<QRgb> colours);
    /// The others fade. Empty lights all.
    void setLit(const std::vector<int>& rows);
    void setPictures(std::function<Roi(int)> roiOf);
    void setShowsPictures(bool showsPictures);
    /// Whether a drag draws a lasso without Shift.
    void setLassoing(bool isLassoing) { m_isLassoing = isLassoing; }

    /// As `save`, with a legend of these names and colours. Throws Error.
    void saveWithKey(const QString& path, const std::vector<std::pair<QString, QColor>>& key);

    QPointF pixelOf(int row) const { return toPixels().map(QPointF(m_points[row].x, m_points[row].y)); }
    int hovered() const { return m_hovered; }

Q_SIGNALS:
    void clicked(int row);
    void lassoed(const std::vector<int>& rows);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QTransform toPixels() const;
    int rowNear(QPointF pixel) const;
    std::vector<int> rowsInLasso() const;
    void drawPoints(QPainter& painter);
    void drawPictures(QPainter& painter);
    void drawPointer(QPainter& painter);
    /// Null until it is read, which this starts.
    QImage pictureOf(int row);

    Layout2d m_points;
    std::vector<QRgb> m_colours;
    std::vector<bool> m_isLit;
    std::function<Roi(int)> m_roiOf;
    QCache<int, QImage> m_pictures{2000};
    int m_pictureSet = 0;
    int m_picturesWanted = 0;
    bool m_showsPictures = false;
    bool m_isLassoing = false;
    QPolygonF m_lasso;
    QPointF m_pressed;
    int m_hovered = -1;
};

} // namespace histolens
