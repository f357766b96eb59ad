#include "ui/overlays/scan_overlay.h"

#include "core/base/logit.h"
#include <QPainter>
#include <QPainterPath>

namespace histolens {
ScanOverlay::ScanOverlay(const SlideDocument& document, const SlideScan& scan, const ViewSettings& settings)
    : m_document(&document), m_scan(&scan), m_style(settings.style(scan.settings().operatingPoint.threshold))
{
    static const HeatPicture none;
    const Analysis& analysis = scan.analysis();
    const ViewSettings::Options& options = settings.options();
    const std::vector<int> mapped = model().mappedClasses();
    const auto chosen =
        std::ranges::find(mapped, options.shownClass, [this](int index) { return model().classes.value(index); });
    const bool hasClasses = scan.hasMap() && !analysis.classes.empty();
    m_class = hasClasses && chosen != mapped.end() ? *chosen : mapped.front();
    m_showsClassMap = hasClasses && chosen == mapped.end() && (options.showsClassMap || !model().findsTumour());
    if (m_class != mapped.front()) {
        m_heat = &analysis.classes[chosen - mapped.begin()];
    } else if (scan.hasMap()) {
        m_heat = options.showsRaw ? &analysis.raw : &analysis.smoothed;
    } else {
        m_heat = &none;
    }
}

QString ScanOverlay::scoreText(Level0Point point) const
{
    if (m_heat->isNull()) {
        return {};
    }
    float logit = m_heat->map().logitAt(point);
    if (!std::isfinite(logit)) {
        return std::isnan(logit) ? "Not analysed" : "Unreadable";
    }
    QString name = "Score";
    if (m_showsClassMap) {
        const std::vector<HeatPicture>& classes = m_scan->analysis().classes;
        const auto best =
            std::ranges::max_element(classes, {}, [&](const HeatPicture& one) { return one.map().logitAt(point); });
        logit = best->map().logitAt(point);
        name = model().classes[model().mappedClasses()[best - classes.begin()]];
    }
    return name + ' ' + QString::number(scoreOf(logit), 'f', 2);
}

OverlayPainter ScanOverlay::cells(const QTransform& slideToDevice, double deviceScale) const
{
    OverlayPainter painter(*m_heat, m_scan->analysis().mask, m_style, slideToDevice, deviceScale);
    if (m_showsClassMap) {
        painter.showClasses(m_scan->analysis().classMap);
    }
    return painter;
}

void ScanOverlay::paintMarks(QPainter& painter, const QTransform& slideToScreen) const
{
    if (const auto& mpp = m_document->info().mpp; mpp && !m_heat->isNull() && showsTumour()) {
        paintPoints(painter, m_scan->analysis().findings.points, slideToScreen,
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
