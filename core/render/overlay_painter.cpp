#include "core/render/overlay_painter.h"

#include "core/image/stripes.h"
#include "core/render/camera.h"

#include "core/render/blend.h"
#include <QPainter>
#include <numeric>

namespace histolens {
namespace {

constexpr int hatchPeriod = 12; // in line widths

/// Paints a line along the inside of where `bytes` reach `threshold`. They have a margin of `width` around the target.
void paintEdges(Pixels& target, const cv::Mat1b& bytes, uchar threshold, int width, QRgb colour)
{
    const int columns = target.cols;
    std::vector<uchar> isEdge(columns);
    for (int y = 0; y < target.rows; ++y) {
        const uchar* above = bytes[y] + width;
        const uchar* row = bytes[y + width] + width;
        const uchar* below = bytes[y + 2 * width] + width;
        uchar* edges = isEdge.data();
#pragma omp simd
        for (int x = 0; x < columns; ++x) {
            // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): a list is not vectorised
            const uchar least = std::min(std::min(above[x], below[x]), std::min(row[x - width], row[x + width]));
            edges[x] = static_cast<uchar>(row[x] >= threshold) & static_cast<uchar>(least < threshold);
        }
        auto* pixels = target.ptr<QRgb>(y);
        for (auto edge = std::ranges::find(isEdge, 1); edge != isEdge.end();
             edge = std::find(edge + 1, isEdge.end(), 1)) {
            pixels[edge - isEdge.begin()] = over(colour, pixels[edge - isEdge.begin()]);
        }
    }
}

void paintFill(Pixels& target, const cv::Mat1b& bytes, int margin, const std::array<QRgb, 256>& colours)
{
    cv::Mat fill;
    cv::LUT(bytes(cv::Rect({margin, margin}, target.size())),
            cv::_InputArray(reinterpret_cast<const int*>(colours.data()), 256), fill);
    QImage canvas = viewAsImage(target);
    QPainter(&canvas).drawImage(0, 0, QImage(fill.data, fill.cols, fill.rows, QImage::Format_ARGB32_Premultiplied));
}

} // namespace

bool isOnHatch(int x, int y, int lineWidth)
{
    return (x + y) % (hatchPeriod * lineWidth) < lineWidth;
}

QColor hatchColour()
{
    return {70, 100, 120, 120};
}

OverlayPainter::OverlayPainter(const HeatPicture& heat, const MaxPyramid& mask, const OverlayStyle& style,
                               const QTransform& slideToScreen, double deviceScale)
    : m_heat(&heat), m_mask(&mask), m_style(style), m_screenToSlide(slideToScreen.inverted()),
      m_lineWidth(std::max(1, qRound(deviceScale))),
      m_threshold(std::max<uchar>(1, HeatPicture::byteOf(style.threshold)))
{
    for (int byte = m_threshold; byte < 256; ++byte) {
        m_fill[byte] = premultiplied(scoreColour(style.colours, byte / 255.0), style.heatOpacity);
    }
}

void OverlayPainter::showClasses(const MaxPyramid& classMap)
{
    m_classMap = &classMap;
    m_fill = {};
    for (int index = 0; index < Model::maxMappedClasses; ++index) {
        m_fill.at(index + 1) = premultiplied(classColour(index), m_style.heatOpacity);
    }
}

void OverlayPainter::movePatterns(QPoint offset)
{
    const int period = std::lcm(hatchPeriod * m_lineWidth, stripePeriod);
    m_patternPhase = period - (offset.x() + offset.y()) % period;
}

void OverlayPainter::paint(Pixels& screen, const QRect& area) const
{
    Pixels target = screen(cv::Rect(area.x(), area.y(), area.width(), area.height()));
    if (!m_mask->isNull() && m_style.maskOpacity > 0) {
        paintMask(target, area);
    }
    if (!m_heat->isNull() && (m_style.heatOpacity > 0 || m_style.contourOpacity > 0)) {
        if (m_classMap != nullptr) {
            paintFill(target, m_classMap->patch(m_screenToSlide, area).onScreen(false), 0, m_fill);
        } else {
            paintScores(target, area);
        }
        paintStates(target, area);
    }
}

void OverlayPainter::paintMask(Pixels& target, const QRect& area) const
{
    const int width = 2 * m_lineWidth;
    const MaxPyramid::Patch patch = m_mask->patch(m_screenToSlide, area + QMargins(width, width, width, width));
    if (patch.most == 0) {
        return;
    }
    constexpr uchar half = 128;
    const QColor blue(0, 114, 178);
    const cv::Mat1b bytes = patch.onScreen(true);
    if (!m_style.outlineOnly) {
        std::array<QRgb, 256> fill{};
        std::fill(fill.begin() + half, fill.end(), premultiplied(blue, m_style.maskOpacity / 3));
        paintFill(target, bytes, width, fill);
    }
    paintEdges(target, bytes, half, width, premultiplied(blue, m_style.maskOpacity));
}

void OverlayPainter::paintScores(Pixels& target, const QRect& area) const
{
    const int width = 2 * m_lineWidth;
    const MaxPyramid::Patch patch =
        m_heat->scores().patch(m_screenToSlide, area + QMargins(width, width, width, width));
    const bool fills = m_style.heatOpacity > 0 && !m_style.outlineOnly;
    // In outline mode the heatmap is its outline, whether or not contours are shown.
    const double edgeOpacity = m_style.outlineOnly && m_style.heatOpacity > 0 ? 1 : m_style.contourOpacity;
    const bool hasEdges = edgeOpacity > 0 && patch.least < m_threshold;
    if (patch.most < m_threshold || (!fills && !hasEdges)) {
        return;
    }
    const cv::Mat1b bytes = patch.onScreen(true);
    if (fills) {
        paintFill(target, bytes, width, m_fill);
    }
    if (hasEdges) {
        paintEdges(target, bytes, m_threshold, width, premultiplied(QColor(0, 235, 170), edgeOpacity));
    }
}

void OverlayPainter::paintStates(Pixels& target, const QRect& area) const
{
    const MaxPyramid::Patch patch = m_heat->states().patch(m_screenToSlide, area);
    if (patch.least == HeatPicture::Analysed && patch.most == HeatPicture::Analysed) {
        return;
    }
    const cv::Mat1b states = patch.onScreen(false);
    const QRgb hatch = premultiplied(hatchColour(), 1);
    const int period = hatchPeriod * m_lineWidth;
    const int phase = area.x() + area.y() + m_patternPhase;
    for (int y = 0; y < target.rows; ++y) {
        const uchar* row = states[y];
        auto* pixels = target.ptr<QRgb>(y);
        for (int line = -((phase + y) % period); line < target.cols; line += period) {
            for (int x = std::max(line, 0); x < std::min(line + m_lineWidth, target.cols); ++x) {
                pixels[x] = row[x] == HeatPicture::NotAnalysed ? over(hatch, pixels[x]) : pixels[x];
            }
        }
        for (int x = 0; patch.most == HeatPicture::Unreadable && x < target.cols; ++x) {
            if (row[x] == HeatPicture::Unreadable) {
                target(y, x) = unreadableColour(phase + x, y);
            }
        }
    }
}

void paintPoints(QPainter& painter, const std::vector<Detection>& points, const QTransform& slideToScreen,
                 double screenPxPerUm, double opacity)
{
    if (points.empty() || opacity <= 0) {
        return;
    }
    // One ring is drawn and then stamped, which is far quicker than stroking thousands.
    const double radius = std::clamp(35 * screenPxPerUm, 1.5, 8.0);
    const double scale = painter.device()->devicePixelRatioF();
    const int side = qCeil((2 * radius + 5) * scale);
    QImage ring(side, side, QImage::Format_ARGB32_Premultiplied);
    ring.setDevicePixelRatio(scale);
    ring.fill(Qt::transparent);
    const QPointF centre = QPointF(side, side) / (2 * scale);
    {
        QPainter stamp(&ring);
        stamp.setRenderHint(QPainter::Antialiasing);
        const double line = std::min(2.0, radius / 1.5);
        for (const QPen& pen : {QPen(QColor(15, 25, 35), line * 1.9), QPen(Qt::white, line)}) {
            stamp.setPen(pen);
            stamp.drawEllipse(centre, radius, radius);
        }
    }
    const QRectF visible({-2 * centre}, painter.window().size() + QSizeF(side, side));
    painter.save();
    painter.setOpacity(opacity);
    for (const Detection& point : points) {
        if (const QPointF corner = slideToScreen.map(toQt(point.place)) - centre; visible.contains(corner)) {
            painter.drawImage(corner, ring);
        }
    }
    painter.restore();
}

} // namespace histolens
