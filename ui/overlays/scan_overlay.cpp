#include "ui/overlays/scan_overlay.h"

#include <QPainter>
#include <QPainterPath>

namespace histolens {
namespace {

const HeatPicture& shownHeat(const SlideScan& scan, bool raw)
{
    static const HeatPicture none;
    if (!scan.hasMap()) {
        return none;
    }
    return raw ? scan.analysis().raw : scan.analysis().smoothed;
}

} // namespace

ScanOverlay::ScanOverlay(const SlideDocument& document, const ViewSettings& settings)
    : m_document(&document), m_heat(&shownHeat(document.scan(), settings.options().showsRaw)),
      m_style(settings.style(document.findingSettings().operatingPoint.threshold))
{
}

OverlayPainter ScanOverlay::cells(const QTransform& slideToDevice, double deviceScale) const
{
    return {*m_heat, m_document->scan().analysis().mask, m_style, slideToDevice, deviceScale};
}

void ScanOverlay::paintMarks(QPainter& painter, const QTransform& slideToScreen) const
{
    if (const auto& mpp = m_document->info().mpp; mpp && !m_heat->isNull()) {
        paintPoints(painter, m_document->scan().analysis().findings.points, slideToScreen,
                    std::hypot(slideToScreen.m11(), slideToScreen.m12()) / mpp->mean(), m_style.pointOpacity);
    }
    if (m_style.maskOpacity == 0 && !showsMap()) {
        return;
    }
    for (const AreaEdit& edit : m_document->record().edits) {
        const QPolygonF outline = slideToScreen.map(toQt(edit.outline));
        if (outline.boundingRect().intersects(painter.window())) {
            QPainterPath path;
            path.addPolygon(outline);
            path.closeSubpath();
            strokeWithHalo(painter, path, editPen(edit.include));
        }
    }
}

void strokeWithHalo(QPainter& painter, const QPainterPath& path, const QPen& pen)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path,
                       QPen(QColor(255, 255, 255, 200), pen.widthF() + 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.strokePath(path, pen);
    painter.restore();
}

QPen editPen(bool include)
{
    return {include ? QColor(0, 114, 178) : QColor(213, 94, 0), 1.5};
}

} // namespace histolens
