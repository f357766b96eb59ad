#include "ui/tools/wand_tool.h"

#include "core/annotation/wand.h"
#include "core/geometry/figure.h"
#include "ui/viewer/slide_view.h"
#include <QFutureWatcher>
#include <QPainter>
#include <QPainterPath>
#include <QtConcurrentRun>

namespace histolens {

namespace {

void paintRegions(QPainter& painter, const QTransform& slideToScreen, const std::vector<QFuture<Geometry>>& regions,
                  QColor colour)
{
    // One path, so that the regions show as their union. A hole runs against its outer ring.
    QPainterPath all;
    all.setFillRule(Qt::WindingFill);
    for (const QFuture<Geometry>& region : regions) {
        const Geometry geometry = region.isResultReadyAt(0) ? region.result() : Geometry();
        const Trace& trace =
            geometry.trace(geometry.box(), 2 / std::hypot(slideToScreen.m11(), slideToScreen.m12()), slideToScreen);
        for (std::size_t first = 0; const std::size_t end : trace.ends) {
            all.moveTo(trace.points[first]);
            while (++first < end) {
                all.lineTo(trace.points[first]);
            }
        }
    }
    colour.setAlphaF(0.4F);
    painter.fillPath(all, colour);
}

} // namespace

void WandTool::seed(const Pointer& pointer)
{
    constexpr double reachInBrushes = 2;
    m_lastSeed = pointer.place;
    const double radius = pointer.onSlide(reachInBrushes * view().settings().options().brushPx);
    const double grain = std::max({1.0, pointer.onSlide(1), radius / 256});
    m_regions.push_back(QtConcurrent::run([=, slide = view().document()->opened().slide] {
        return tidied(wandRegion(*slide, pointer.place, radius, grain));
    }));
    auto* watcher = new QFutureWatcher<Geometry>(&view());
    QObject::connect(watcher, &QFutureWatcherBase::finished, &view(), qOverload<>(&QWidget::update));
    QObject::connect(watcher, &QFutureWatcherBase::finished, watcher, &QObject::deleteLater);
    watcher->setFuture(m_regions.back());
}

void WandTool::begin(const Pointer& pointer)
{
    m_start = pointer;
    seed(pointer);
}

void WandTool::extend(const Pointer& pointer)
{
    if (pointer.screenDistanceTo(m_lastSeed) >= std::max(6, view().settings().options().brushPx / 3)) {
        seed(pointer);
    }
}

void WandTool::finish(const Pointer& /*pointer*/)
{
    const auto regions = std::exchange(m_regions, {});
    const auto joined = [regions, tolerance = std::max(0.5, m_start.onSlide(0.5))] {
        std::vector<Geometry> parts(regions.size());
        std::ranges::transform(regions, parts.begin(), [](const QFuture<Geometry>& region) { return region.result(); });
        std::erase_if(parts, std::mem_fn(&Geometry::isEmpty));
        return Figure::unionOf(parts).simplified(tolerance).toGeometry();
    };
    applyStroke("Wand", m_start, m_start.modifiers.testFlag(Qt::AltModifier), joined,
                [regions, colour = currentColour()](QPainter& painter, const QTransform& toScreen) {
                    paintRegions(painter, toScreen, regions, colour);
                });
}

void WandTool::paintStroke(QPainter& painter, const QTransform& slideToScreen) const
{
    paintRegions(painter, slideToScreen, m_regions,
                 m_start.modifiers.testFlag(Qt::AltModifier) ? Qt::white : currentColour());
}

} // namespace histolens
