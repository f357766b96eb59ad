#pragma once

#include "core/embed/similarity.h"
#include "ui/research/encoder_panel.h"

class QCheckBox;

namespace histolens {

class Gallery;

/// Shows what is like a tile or an annotation, on the slide and in a gallery.
class SimilarPanel : public TilePanel {
    Q_OBJECT

public:
    explicit SimilarPanel(Workbench& bench);

protected:
    void useTiles() override;
    void inspect(Level0Point place) override;

private:
    void searchSelected();
    void search();

    QCheckBox* m_everywhere;
    Gallery* m_gallery;
    std::shared_ptr<const SimilarityIndex> m_index;
    QString m_indexed; ///< what the index is of
    cv::Mat1f m_query;
    QString m_queryEncoder;
    QString m_querySlide;
    std::vector<Level0Rect> m_queryBoxes;
};

} // namespace histolens
