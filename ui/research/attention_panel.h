#pragma once

#include "core/embed/attention.h"
#include "ui/research/encoder_panel.h"

class QCheckBox;
class QComboBox;
class QListWidget;
class QSpinBox;

namespace histolens {

/// Lays a ViT's attention over the tile under the pointer, or over the selected areas.
class AttentionPanel : public EncoderPanel {
    Q_OBJECT

public:
    explicit AttentionPanel(Workbench& bench);

protected:
    void restart() override;
    void inspect(Level0Point place) override;

private:
    struct Request {
        std::vector<Level0Rect> boxes;
        std::optional<Level0Point> query;
    };

    /// 0, with the reason said, if the slide or the model has no scale.
    double side();
    void lookAt(Level0Point place);
    void coverSelected();
    void startWanted();
    void showTiles();
    AttentionChoice choice() const;
    void exportTiles();

    QSpinBox* m_layer;
    QListWidget* m_heads;
    QCheckBox* m_follows;
    QCheckBox* m_asksPatch;
    QPushButton* m_export;
    std::shared_ptr<const Engine> m_engine;
    std::optional<Request> m_wanted;
    Level0Rect m_pointed;
    int m_requests = 0;
    std::vector<TileAttention> m_tiles;
};

} // namespace histolens
