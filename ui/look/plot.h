#pragma once

// QCustomPlot uses two of the keywords that this project turns off.
#define signals Q_SIGNALS
#define foreach(item, items) for (item : items) // NOLINT(bugprone-macro-parentheses)
#include <qcustomplot.h>
#undef foreach
#undef signals

namespace histolens {

/// A plot in the window's colours, which follows a change of theme.
class Plot : public QCustomPlot {
public:
    Plot(const QString& across, const QString& up);

    QCPGraph* addLine(const QString& name, const QColor& colour, QCPAxis* valueAxis = nullptr);
    /// In a row under the axes.
    void showLegend();
    /// As PDF or PNG, by the suffix. Throws Error.
    void save(const QString& path);

protected:
    void changeEvent(QEvent* event) override;

private:
    void recolour();
};

} // namespace histolens
