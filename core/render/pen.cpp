#include "core/render/pen.h"

#include "core/geometry/spans.h"
#include "core/render/blend.h"

namespace histolens {

/// Steps along x, which for a steep line stands for y, and shades the pixels across it by how much of each is covered.
template <bool isSteep>
void Pen::run(QPointF from, QPointF to) const
{
    const QRect clip = isSteep ? QRect(m_clip.topLeft().transposed(), m_clip.size().transposed()) : m_clip;
    const double slope = (to.y() - from.y()) / (to.x() - from.x());
    const double reach = width / 2 * (1 + 0.414 * slope * slope);
    double first = std::max<double>(std::min(from.x(), to.x()), clip.left());
    double end = std::min<double>(std::max(from.x(), to.x()), clip.right() + 1);
    if (constexpr double longRun = 16; end - first > longRun && slope != 0) {
        const double atTop = from.x() + (clip.top() - reach - from.y()) / slope;
        const double atBottom = from.x() + (clip.bottom() + 1 + reach - from.y()) / slope;
        first = std::max(first, std::min(atTop, atBottom));
        end = std::min(end, std::max(atTop, atBottom));
    }
    if (first >= end) {
        return;
    }
    constexpr int unit = 256;
    const int dashStart = isSteep ? dashOrigin.y() : dashOrigin.x();
    const double topEdge = clip.top();
    const double bottomEdge = clip.bottom() + 1;
    for (int x = cvCeil(first - 0.5), last = cvCeil(end - 0.5); x < last; ++x) {
        if (dashPx != 0 && std::abs(x - dashStart) % (dashPx * 3 / 2) >= dashPx) {
            continue;
        }
        const double middle = from.y() + (x + 0.5 - from.x()) * slope;
        const int top = static_cast<int>(unit * std::clamp(middle - reach, topEdge, bottomEdge));
        const int bottom = static_cast<int>(unit * std::clamp(middle + reach, topEdge, bottomEdge));
        for (int y = top / unit; y * unit < bottom; ++y) {
            QRgb& pixel = isSteep ? m_pixels[x * m_stride + y] : m_pixels[y * m_stride + x];
            pixel = over(faded(colour, std::min(bottom, (y + 1) * unit) - std::max(top, y * unit)), pixel);
        }
    }
}

void Pen::line(QPointF from, QPointF to) const
{
    if (std::max(from.y(), to.y()) + width < m_clip.top() || std::min(from.y(), to.y()) - width > m_clip.bottom() + 1) {
        return;
    }
    if (const QPointF along = to - from; std::abs(along.y()) > std::abs(along.x())) {
        run<true>(from.transposed(), to.transposed());
    } else if (along.x() != 0) {
        run<false>(from, to);
    }
}

void Pen::stroke(const Trace& trace) const
{
    trace.forEachEdge([this](QPointF from, QPointF to) { line(from, to); });
}

void Pen::span(int y, int first, int end) const
{
    QRgb* row = m_pixels + y * m_stride;
    const QRgb paint = colour; // the member could lie among the pixels, for all that the compiler knows
    for (int x = std::max(first, m_clip.left()), last = std::min(end, m_clip.right() + 1); x < last; ++x) {
        row[x] = over(paint, row[x]);
    }
}

void Pen::fill(const Trace& rings) const
{
    forEachSpan(rings, m_clip, [this](int y, int first, int end) { span(y, first, end); });
}

void Pen::speck(const QRect& box) const
{
    const int corner = std::min(box.width(), box.height()) > 3 ? 1 : 0;
    for (int y = std::max(box.top(), m_clip.top()); y <= std::min(box.bottom(), m_clip.bottom()); ++y) {
        if (corner == 0 || y == box.top() || y == box.bottom()) {
            span(y, box.left() + corner, box.right() + 1 - corner);
        } else {
            span(y, box.left(), box.left() + 1);
            span(y, box.right(), box.right() + 1);
        }
    }
}

} // namespace histolens
