#pragma once

#include "core/probe/probe.h"
#include "ui/workbench.h"
#include <QWidget>

class QLabel;
class QPushButton;
class QTableWidget;

namespace histolens {

class Gallery;

/// Fits probes, and shows their scores, their confusion matrix, and the examples behind each of its cells.
class ProbePanel : public QWidget {
    Q_OBJECT

public:
    explicit ProbePanel(Workbench& bench);

    /// Asks what to fit, and starts.
    void ask();

private:
    void showResult();
    void showCell(int actual, int predicted);
    void exportPredictions();

    Workbench& m_bench;
    ProbeResult m_result;
    QString m_modelPath;
    QLabel* m_scores;
    QLabel* m_protocol;
    QTableWidget* m_matrix;
    QLabel* m_cell;
    Gallery* m_gallery;
    QPushButton* m_use;
    QPushButton* m_export;
};

} // namespace histolens
