#include "core/render/shape_painter.h"

#include "core/geometry/to_qt.h"
#include "core/render/blend.h"
#include <QPainter>

namespace histolens {

namespace {

constexpr int rowHeight = 64;
// Sizes on the screen, in logical pixels.
constexpr int largestSpeck = 6;
constexpr int largestSketch = 16;
constexpr int arrowHead = 14;

QRgb shareOf(double opacity)
{
    return qRound(256 * opacity);
}

/// Rings around a few points are easier to see, but thousands of them would hide the slide.
double pointRadius(const ShapeLayer& layer, double zoom)
{
    constexpr qsizetype fewPoints = 5000;
    const double full = 4 * layer.deviceScale;
    return layer.picture.pointCount() <= fewPoints ? full : std::clamp(12 * zoom, 0.5, full);
}

} // namespace

ShapePainter::ShapePainter(const ShapeLayer& layer, const QTransform& slideToScreen, const QRect& screen)
    : m_layer(layer), m_toScreen(slideToScreen), m_zoom(std::hypot(slideToScreen.m11(), slideToScreen.m12())),
      m_pointRadius(pointRadius(layer, m_zoom))
{
    if (layer.opacity == 0 || screen.isEmpty()) {
        return;
    }
    for (const QString& name : layer.picture.classNames()) {
        m_colours.push_back(layer.hiddenClasses.contains(name) ? 0 : layer.classes.colourOf(name));
    }
    m_rows.resize(screen.bottom() / rowHeight + 1);
    const QTransform& to = m_toScreen;
    for (std::int32_t position = -1; const Sketch& sketch : layer.picture.sketches()) {
        ++position;
        const double x = to.m11() * sketch.x + to.m21() * sketch.y + to.dx();
        const double y = to.m12() * sketch.x + to.m22() * sketch.y + to.dy();
        const double reachX = std::abs(to.m11()) * sketch.halfWidth + std::abs(to.m21()) * sketch.halfHeight;
        const double reachY = std::abs(to.m12()) * sketch.halfWidth + std::abs(to.m22()) * sketch.halfHeight;
        const int margin = marginOf(sketch.form);
        if (x + reachX + margin < screen.left() || x - reachX - margin > screen.right() + 1 ||
            y + reachY + margin < screen.top() || y - reachY - margin > screen.bottom() + 1 || sketch.classIndex < 0 ||
            m_colours[sketch.classIndex] == 0) {
            continue;
        }
        const auto pixel = [](double at) { return cvFloor(std::clamp(at, -1e6, 1e6)); };
        const QRect box(QPoint(pixel(x - reachX), pixel(y - reachY)), QPoint(pixel(x + reachX), pixel(y + reachY)));
        const int lastRow = std::min(box.bottom() + margin, screen.bottom()) / rowHeight;
        for (int row = std::max(box.top() - margin, screen.top()) / rowHeight; row <= lastRow; ++row) {
            m_rows[row].push_back({.box = box, .position = position});
        }
    }
}

int ShapePainter::marginOf(Form form) const
{
    const double beyond = form == Form::Points ? m_pointRadius : 0;
    return static_cast<int>(beyond + m_layer.deviceScale * (form == Form::Arrow ? arrowHead + 4 : 4));
}

void ShapePainter::paint(Pixels screen, const QRect& area) const
{
    for (int row = area.top() / rowHeight; row <= area.bottom() / rowHeight && row < std::ssize(m_rows); ++row) {
        const QRect clip = area & QRect(area.x(), row * rowHeight, area.width(), rowHeight);
        const int margin = marginOf(Form::Arrow);
        const QRect near = clip + QMargins(margin, margin, margin, margin);
        // Scaled up first, because QTransform will not invert the tiny scales of a whole slide in a small view.
        const QTransform unzoom = QTransform::fromScale(1 / m_zoom, 1 / m_zoom);
        const Level0Rect window = toLevel0((unzoom * (m_toScreen * unzoom).inverted()).mapRect(QRectF(near)));
        Pen pen(screen, clip);
        pen.dashOrigin = QPointF(m_toScreen.dx(), m_toScreen.dy()).toPoint();
        for (const Placed& placed : m_rows[row]) {
            if (placed.box.right() >= near.left() && placed.box.left() <= near.right()) {
                paintShape(pen, placed, window);
            }
        }
    }
}

const Trace& ShapePainter::cornersOf(const Sketch& sketch) const
{
    thread_local Trace buffer{.points = std::vector<QPointF>(Sketch::corners + 1), .ends = {Sketch::corners + 1}};
    Trace& trace = buffer;
    const QTransform& to = m_toScreen;
    for (int i = 0; i < Sketch::corners; ++i) {
        const double x = sketch.x + sketch.outline[i][0] * (sketch.halfWidth / 127.0);
        const double y = sketch.y + sketch.outline[i][1] * (sketch.halfHeight / 127.0);
        trace.points[i] = {to.m11() * x + to.m21() * y + to.dx(), to.m12() * x + to.m22() * y + to.dy()};
    }
    trace.points.back() = trace.points.front();
    return trace;
}

void ShapePainter::paintShape(Pen& pen, const Placed& placed, const Level0Rect& window) const
{
    const Sketch& sketch = m_layer.picture.sketches()[placed.position];
    const bool isSelected = placed.position < m_layer.selected.size() && m_layer.selected.testBit(placed.position);
    const QRgb strength = shareOf(m_layer.opacity);
    const QRgb colour = faded(sketch.ownColour != 0 ? sketch.ownColour : m_colours[sketch.classIndex], strength);
    const double size = std::max(placed.box.width(), placed.box.height()) / m_layer.deviceScale;
    const bool isMark = sketch.form == Form::Points || sketch.form == Form::Arrow;
    if (size <= (isMark ? 1 : largestSpeck) && (!isMark || m_pointRadius < 1)) {
        pen.colour = isSelected ? selectionColour : colour;
        // A lone pixel would be lost in the tissue.
        pen.speck(QRect(placed.box.topLeft(), placed.box.size().expandedTo({2, 2})));
        return;
    }
    const bool isSmall = size <= largestSketch && !isMark;
    const Trace& trace = isSmall && sketch.hasCorners
                             ? cornersOf(sketch)
                             : m_layer.picture.shapes().all()[placed.position]->geometry.trace(
                                   window, (sketch.form == Form::Arrow ? 0 : 1.5) / m_zoom, m_toScreen);
    if (m_layer.isFilled && sketch.form <= Form::Ellipse) {
        pen.colour = faded(colour, shareOf(0.3));
        pen.fill(trace);
    }
    pen.dashPx = 0;
    if (isSelected && !isSmall) {
        pen.colour = faded(selectionColour, strength);
        pen.width = 5 * m_layer.deviceScale;
        draw(pen, trace, sketch.form);
    }
    pen.colour = isSelected && isSmall ? selectionColour : colour;
    pen.width = (isSmall ? 1 : 2) * m_layer.deviceScale;
    pen.dashPx = sketch.isDashed && !isSmall ? qRound(8 * m_layer.deviceScale) : 0;
    draw(pen, trace, sketch.form);
}

void ShapePainter::draw(const Pen& pen, const Trace& trace, Form form) const
{
    if (form != Form::Points) {
        pen.stroke(trace);
    }
    if (form == Form::Arrow) {
        const QLineF shaft(trace.points.back(), trace.points[trace.points.size() - 2]);
        for (const double degrees : {-25, 25}) {
            pen.line(shaft.p1(),
                     shaft.p1() + QLineF::fromPolar(arrowHead * m_layer.deviceScale, shaft.angle() + degrees).p2());
        }
    }
    constexpr double slant = std::numbers::sqrt2 / 2;
    constexpr std::array<QPointF, 9> ring{
        {{1, 0}, {slant, slant}, {0, 1}, {-slant, slant}, {-1, 0}, {-slant, -slant}, {0, -1}, {slant, -slant}, {1, 0}}};
    for (const QPointF& point : form == Form::Points ? std::span(trace.points) : std::span<const QPointF>()) {
        if (2 * m_pointRadius < largestSpeck * m_layer.deviceScale && point.manhattanLength() < 1e6) {
            const int side = std::max(2, cvRound(2 * m_pointRadius));
            pen.speck({cvFloor(point.x() - m_pointRadius), cvFloor(point.y() - m_pointRadius), side, side});
            continue;
        }
        for (std::size_t i = 1; i < ring.size(); ++i) {
            pen.line(point + m_pointRadius * ring[i - 1], point + m_pointRadius * ring[i]);
        }
    }
}

void paintOutline(QPainter& painter, const Geometry& geometry, const QTransform& slideToScreen, const QColor& colour,
                  double reach)
{
    const double zoom = std::hypot(slideToScreen.m11(), slideToScreen.m12());
    const QTransform unzoom = QTransform::fromScale(1 / zoom, 1 / zoom);
    const Level0Rect window =
        toLevel0((unzoom * (slideToScreen * unzoom).inverted()).mapRect(QRectF(painter.window())));
    const Trace& trace = geometry.trace(window, 1 / zoom, slideToScreen);
    painter.save();
    // Hairlines side by side, because Qt strokes those in a fraction of the time of one wide line.
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, painter.device()->devicePixelRatioF() > 1 ? 1 : 0));
    for (const QPointF shift : {QPointF(0.5, 0.5), QPointF(-1, 0), QPointF(0, -1), QPointF(1, 0)}) {
        painter.translate(2 * reach * shift);
        for (std::size_t first = 0; const std::size_t end : trace.ends) {
            if (geometry.form() != Form::Points) {
                painter.drawPolyline(&trace.points[first], static_cast<int>(end - first));
            }
            for (; geometry.form() == Form::Points && first < end; ++first) {
                painter.drawEllipse(trace.points[first], 4, 4);
            }
            first = end;
        }
    }
    painter.restore();
}

} // namespace histolens
