#include "ui/research/scatter_plot.h"

#include "core/geometry/spans.h"
#include "ui/look/gallery.h"

namespace histolens {

namespace {

constexpr int cellPx = 40;
constexpr int hoverPx = 128;

/// Lets a function draw a layer of the plot.
class Drawing : public QCPLayerable {
public:
    Drawing(QCustomPlot& plot, const QString& layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(&plot, layer), m_paint(std::move(paint))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override { m_paint(*painter); }

private:
    std::function<void(QPainter&)> m_paint;
};

} // namespace

ScatterPlot::ScatterPlot() : Plot({}, {})
{
    // The axes of a t-SNE map mean nothing.
    xAxis->setVisible(false);
    yAxis->setVisible(false);
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMargins({});
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    new Drawing(*this, "main", [this](QPainter& painter) {
        (m_showsPictures && m_roiOf) ? drawPictures(painter) : drawPoints(painter);
    });
    new Drawing(*this, "overlay", [this](QPainter& painter) { drawPointer(painter); });
}

void ScatterPlot::setPoints(Layout2d points, bool fits)
{
    m_points = std::move(points);
    m_hovered = -1;
    if (fits && !m_points.empty()) {
        for (const auto& [axis, along] : {std::pair(xAxis, &cv::Point2f::x), {yAxis, &cv::Point2f::y}}) {
            const auto [least, most] = std::ranges::minmax(m_points | std::views::transform(along));
            axis->setRange((least + most) / 2, 1.1 * (most - least) + 1e-6, Qt::AlignCenter);
        }
    }
    replot(rpQueuedReplot);
}

void ScatterPlot::setColours(std::vector<QRgb> colours)
{
    m_colours = std::move(colours);
    replot(rpQueuedReplot);
}

void ScatterPlot::setLit(const std::vector<int>& rows)
{
    m_isLit.assign(rows.empty() ? 0 : m_points.size(), false);
    std::ranges::for_each(rows, [this](int row) { m_isLit[row] = true; });
    replot(rpQueuedReplot);
}

void ScatterPlot::setPictures(std::function<Roi(int)> roiOf)
{
    m_roiOf = std::move(roiOf);
    m_pictures.clear();
    ++m_pictureSet;
}

void ScatterPlot::setShowsPictures(bool showsPictures)
{
    m_showsPictures = showsPictures;
    replot(rpQueuedReplot);
}

void ScatterPlot::saveWithKey(const QString& path, const std::vector<std::pair<QString, QColor>>& key)
{
    const auto restore = qScopeGuard([this] {
        legend->setVisible(false);
        clearGraphs();
    });
    for (const auto& [name, colour] : key) {
        addLine(name, colour)->setPen(QPen(colour, 8));
    }
    legend->setBrush(palette().base());
    legend->setVisible(!key.empty());
    m_hovered = -1;
    save(path);
}

QTransform ScatterPlot::toPixels() const
{
    const double across = axisRect()->width() / xAxis->range().size();
    const double up = -axisRect()->height() / yAxis->range().size();
    return {across, 0, 0, up, -xAxis->range().lower * across, -yAxis->range().upper * up};
}

void ScatterPlot::drawPoints(QPainter& painter)
{
    // Straight into pixels: a painter takes ten times as long for each.
    const double scale = std::max(devicePixelRatioF(), painter.deviceTransform().m11());
    QImage image(axisRect()->size() * scale, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const QTransform place = toPixels() * QTransform::fromScale(scale, scale);
    const int side = qRound(scale * std::clamp(600 / std::sqrt(m_points.size() + 1) / 2, 2.0, 7.0));
    const cv::Rect2d room(0, 0, image.width() - side, image.height() - side);
    const cv::Point2d factor(place.m11(), place.m22());
    const cv::Point2d offset(place.dx() - side / 2.0, place.dy() - side / 2.0);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::ptrdiff_t width = image.width();
    const auto stamp = [&](std::size_t row, QRgb colour) {
        if (const cv::Point2d at(m_points[row].x * factor.x + offset.x, m_points[row].y * factor.y + offset.y);
            room.contains(at)) {
            for (int line = 0; line < side; ++line) {
                const int corner = side > 3 && (line == 0 || line == side - 1) ? 1 : 0;
                std::fill_n(pixels + (static_cast<int>(at.y) + line) * width + static_cast<int>(at.x) + corner,
                            side - 2 * corner, colour);
            }
        }
    };
    for (std::size_t row = 0; row < std::min(m_isLit.size(), m_points.size()); ++row) {
        stamp(row, qRgba(36, 36, 36, 64));
    }
    for (std::size_t row = 0; row < std::min(m_colours.size(), m_points.size()); ++row) {
        if (row >= m_isLit.size() || m_isLit[row]) {
            stamp(row, m_colours[row]);
        }
    }
    painter.drawImage(axisRect()->rect(), image);
}

void ScatterPlot::drawPictures(QPainter& painter)
{
    // The cells are fixed to the map, so that a drag keeps their pictures.
    const QTransform place = toPixels();
    const QPointF shift(std::fmod(place.dx(), cellPx) - cellPx, std::fmod(place.dy(), cellPx) - cellPx);
    cv::Mat1i cells(height() / cellPx + 3, width() / cellPx + 3, -1);
    const cv::Rect2d room({}, cv::Size2d(cells.size()));
    for (int row = 0; row < std::ssize(m_points); ++row) {
        const cv::Point2d at((m_points[row].x * place.m11() + place.dx() - shift.x()) / cellPx,
                             (m_points[row].y * place.m22() + place.dy() - shift.y()) / cellPx);
        if (room.contains(at) && (row >= std::ssize(m_isLit) || m_isLit[row])) {
            cells(static_cast<int>(at.y), static_cast<int>(at.x)) = row;
        }
    }
    for (int index = 0; const int row : cells) {
        const QRectF area(shift + QPoint(index % cells.cols, index / cells.cols) * cellPx,
                          QSizeF(cellPx - 1, cellPx - 1));
        ++index;
        if (row >= 0 && row < std::ssize(m_colours)) {
            painter.fillRect(area, m_colours[row]);
            painter.drawImage(area.adjusted(1, 1, -1, -1), pictureOf(row));
        }
    }
}

void ScatterPlot::drawPointer(QPainter& painter)
{
    painter.setPen(QPen(palette().text(), 1.5));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.drawPolygon(m_lasso);
    if (m_hovered >= 0) {
        const QPointF at = pixelOf(m_hovered);
        painter.drawEllipse(at, 6, 6);
        const QImage picture = m_roiOf ? pictureOf(m_hovered) : QImage();
        const QPointF corner(at.x() + (at.x() < width() / 2.0 ? 12 : -12 - picture.width()),
                             at.y() + (at.y() < height() / 2.0 ? 12 : -12 - picture.height()));
        painter.drawImage(corner, picture);
        painter.drawRect(QRectF(corner, picture.size()));
    }
}

QImage ScatterPlot::pictureOf(int row)
{
    constexpr int mostWanted = 16;
    if (const QImage* known = m_pictures.object(row)) {
        return *known;
    }
    // Each arrival draws again, and so asks for the next that are still in sight.
    if (m_picturesWanted < mostWanted) {
        ++m_picturesWanted;
        m_pictures.insert(row, new QImage);
        readPicture(m_roiOf(row), hoverPx).then(this, [this, row, set = m_pictureSet](const QImage& picture) {
            --m_picturesWanted;
            if (set == m_pictureSet) {
                m_pictures.insert(row, new QImage(picture));
            }
            m_showsPictures ? replot(rpQueuedReplot) : layer("overlay")->replot();
        });
    }
    return {};
}

int ScatterPlot::rowNear(QPointF pixel) const
{
    const QTransform place = toPixels();
    const cv::Point2d factor(place.m11(), place.m22());
    const cv::Point2d offset(place.dx() - pixel.x(), place.dy() - pixel.y());
    int nearest = -1;
    double least = m_showsPictures ? cellPx * cellPx : 100;
    for (int row = 0; const cv::Point2f& point : m_points) {
        const cv::Point2d away(point.x * factor.x + offset.x, point.y * factor.y + offset.y);
        if (away.dot(away) < least) {
            least = away.dot(away);
            nearest = row;
        }
        ++row;
    }
    return nearest;
}

std::vector<int> ScatterPlot::rowsInLasso() const
{
    Trace outline{.points = {m_lasso.begin(), m_lasso.end()}};
    outline.points.push_back(m_lasso.front());
    outline.ends = {outline.points.size()};
    cv::Mat1b inside = cv::Mat1b::zeros(height(), width());
    forEachSpan(outline, rect(), [&](int y, int first, int end) { std::fill(inside[y] + first, inside[y] + end, 1); });
    const QTransform place = toPixels();
    const cv::Rect2d room({}, cv::Size2d(inside.size()));
    std::vector<int> rows;
    for (int row = 0; row < std::ssize(m_points); ++row) {
        if (const QPointF at = place.map(QPointF(m_points[row].x, m_points[row].y));
            room.contains(cv::Point2d(at.x(), at.y())) && inside(qFloor(at.y()), qFloor(at.x())) != 0) {
            rows.push_back(row);
        }
    }
    return rows;
}

void ScatterPlot::mousePressEvent(QMouseEvent* event)
{
    m_pressed = event->position();
    if (event->button() == Qt::LeftButton && (m_isLassoing || event->modifiers().testFlag(Qt::ShiftModifier))) {
        m_lasso = {m_pressed};
    } else {
        Plot::mousePressEvent(event);
    }
}

void ScatterPlot::mouseMoveEvent(QMouseEvent* event)
{
    const int earlier = std::exchange(m_hovered, event->buttons() == Qt::NoButton ? rowNear(event->position()) : -1);
    m_lasso.isEmpty() ? Plot::mouseMoveEvent(event) : m_lasso.append(event->position());
    if (earlier != m_hovered || !m_lasso.isEmpty()) {
        layer("overlay")->replot();
    }
}

void ScatterPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const bool isClick = (event->position() - m_pressed).manhattanLength() < 4 && m_lasso.boundingRect().width() < 4;
    if (m_lasso.isEmpty()) {
        Plot::mouseReleaseEvent(event);
    } else if (!isClick) {
        Q_EMIT lassoed(rowsInLasso());
    }
    m_lasso.clear();
    layer("overlay")->replot();
    if (const int row = rowNear(event->position()); isClick && event->button() == Qt::LeftButton) {
        row >= 0 ? Q_EMIT clicked(row) : Q_EMIT lassoed({});
    }
}

void ScatterPlot::leaveEvent(QEvent* /*event*/)
{
    m_hovered = -1;
    layer("overlay")->replot();
}

} // namespace histolens
