
#include "core/render/magnification.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {
namespace {

QString positionText(const SlideInfo& info, Level0Point point)
{
    if (!info.mpp) {
        return QString("x %1, y %2 px").arg(qFloor(point.x)).arg(qFloor(point.y));
    }
    return QString("x %1, y %2 mm")
        .arg(point.x * info.mpp->x / 1000, 0, 'f', 3)
        .arg(point.y * info.mpp->y / 1000, 0, 'f', 3);
}

/// Painted by hand: labels would have the window laid out again at every move of the pointer.
class StatusLine : public QWidget {
public:
    explicit StatusLine(Workbench& bench) : m_bench(bench)
    {
        setObjectName("statusLine");
        setFixedSize(3 * fontMetrics().horizontalAdvance("0.064× (156.25 µm/px)      "), fontMetrics().height() + 4);
        connect(&bench.views, &ViewGrid::pointed, this, [this](const SlideView* view, std::optional<QPointF> at) {
            m_pointed = at ? view : nullptr;
            m_pointer = at.value_or(QPointF());
            refresh();
        });
        connect(&bench.views, &ViewGrid::moved, this, &StatusLine::refresh);
        connect(&bench.views, &ViewGrid::changed, this, &StatusLine::refresh);
        connect(&bench.settings, &ViewSettings::changed, this, &StatusLine::refresh);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        for (int index = 0; index < m_parts.size(); ++index) {
            painter.drawText(QRect(index * width() / 3, 0, width() / 3 - 8, height()),
                             Qt::AlignRight | Qt::AlignVCenter, m_parts[index]);
        }
    }

private:
    /// With the pointer elsewhere, it tells of the centre of the active view.
    void refresh()
    {
        const SlideView& view = m_pointed != nullptr ? *m_pointed : m_bench.views.active();
        QStringList parts;
        if (const SlideDocument* document = view.document()) {
            const SlideInfo& info = document->info();
            const Level0Point point = m_pointed != nullptr ? view.slidePointAt(m_pointer) : view.camera().centre;
            const double zoom = view.camera().zoom;
            parts = {view.overlay().scoreText(point), positionText(info, point),
                     zoomText(info, zoom) +
                         (info.mpp ? QString(" (%1 µm/px)").arg(info.mpp->mean() / zoom, 0, 'g', 3) : "")};
        }
        if (std::exchange(m_parts, parts) != parts) {
            setAccessibleName(parts.join("; "));
            update();
        }
    }

    Workbench& m_bench;
    const SlideView* m_pointed = nullptr;
    QPointF m_pointer;
    QStringList m_parts;
};

} // namespace

QWidget* makeStatusLine(Workbench& bench)
{
    return new StatusLine(bench);
}

} // namespace histolens
