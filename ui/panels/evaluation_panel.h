#pragma once

#include "core/evaluate/evaluation.h"
#include "ui/workbench.h"
#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;
class QTabWidget;

namespace histolens {

class Plot;

/// Scores a folder of detections, and shows the curves and the mistakes.
class EvaluationPanel : public QWidget {
    Q_OBJECT

public:
    explicit EvaluationPanel(Workbench& bench);

    /// Asks what to evaluate, and starts.
    void ask();

private:
    void run(const EvaluateOptions& options);
    void showResult();
    static void listMistakes(QListWidget& list, const std::vector<Mistake>& mistakes,
                             const std::function<QString(double)>& valueText);
    void open(const Mistake& mistake);
    void exportResult();

    Workbench& m_bench;
    Evaluation m_result;
    QLabel* m_summary;
    QPushButton* m_export;
    QTabWidget* m_tabs;
    Plot* m_froc;
    Plot* m_roc;
    QListWidget* m_missed;
    QListWidget* m_falsePositives;
};

} // namespace histolens
