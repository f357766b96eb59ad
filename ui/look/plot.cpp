#include "ui/look/plot.h"

#include "core/base/files.h"
#include <QTemporaryDir>

namespace histolens {

Plot::Plot(const QString& across, const QString& up)
{
    xAxis->setLabel(across);
    yAxis->setLabel(up);
    setLocale(QLocale::c());
    setMinimumSize(200, 10 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::NoFocus);
    recolour();
}

QCPGraph* Plot::addLine(const QString& name, const QColor& colour, QCPAxis* valueAxis)
{
    QCPGraph* line = addGraph(xAxis, valueAxis != nullptr ? valueAxis : yAxis);
    line->setName(name);
    line->setPen(QPen(colour, 2));
    return line;
}

void Plot::showLegend()
{
    legend->setVisible(true);
    legend->setFillOrder(QCPLegend::foColumnsFirst);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(14, 8);
    legend->setMargins({8, 0, 0, 0});
    plotLayout()->addElement(1, 0, legend);
    plotLayout()->setRowSpacing(0);
    plotLayout()->setRowStretchFactor(1, 0.001);
}

void Plot::save(const QString& path)
{
    // QCustomPlot writes in place, and does not tell of every failure.
    const QTemporaryDir folder;
    const bool isPdf = path.endsWith(".pdf", Qt::CaseInsensitive);
    const QString draft = folder.filePath(isPdf ? "plot.pdf" : "plot.png");
    isPdf ? savePdf(draft) : savePng(draft, 0, 0, 3);
    copyFile(draft, path);
}

void Plot::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        recolour();
        replot(rpQueuedReplot);
    }
    QCustomPlot::changeEvent(event);
}

void Plot::recolour()
{
    const QColor ink = palette().color(QPalette::Text);
    const QColor faint(ink.red(), ink.green(), ink.blue(), 40);
    setBackground(palette().base());
    legend->setTextColor(ink);
    legend->setFont(font());
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setBasePen(ink);
        axis->setTickPen(ink);
        axis->setSubTicks(false);
        axis->setTickLabelColor(ink);
        axis->setLabelColor(ink);
        axis->grid()->setPen(faint);
        axis->grid()->setZeroLinePen(faint);
    }
}

} // namespace histolens
