#pragma once

#include "core/embed/map_data.h"
#include "core/embed/tsne.h"
#include "ui/research/encoder_panel.h"

class QComboBox;
class QListWidget;
class QSpinBox;

namespace histolens {

class PathField;
class ScatterPlot;

/// A t-SNE map of features, linked both ways with the slide.
class MapPanel : public EncoderPanel {
    Q_OBJECT

public:
    explicit MapPanel(Workbench& bench);

    /// Null before the first layout.
    const FeatureSet* features() const { return m_features.get(); }
    const std::vector<int>& chosen() const { return m_chosen; }

protected:
    void restart() override;
    void inspect(Level0Point place) override;

private:
    void addControls();
    void layOut();
    void setLayingOut(bool isLayingOut);
    void showLayout(const std::shared_ptr<const FeatureSet>& features, const Layout2d& points);
    void regroup();
    void showGroups(Groups groups);
    void choose(std::vector<int> rows);
    void followSelection();
    /// The active slide among the sources, or -1.
    int activeSource() const;
    void annotate();
    void exportMap();

    QComboBox* m_kind;
    PathField* m_path;
    QSpinBox* m_perplexity;
    QSpinBox* m_seed;
    QPushButton* m_start;
    QComboBox* m_colouring;
    QSpinBox* m_clusters;
    ScatterPlot* m_plot;
    QListWidget* m_legend;
    QPushButton* m_annotate;
    QPushButton* m_export;

    std::shared_ptr<const FeatureSet> m_features;
    int m_layouts = 0;
    bool m_isLayingOut = false;
    Groups m_groups;
    std::vector<int> m_chosen;
    ShapeList m_selection;
};

} // namespace histolens
