#pragma once

#include "core/probe/teaching.h"
#include "ui/research/encoder_panel.h"

class QComboBox;

namespace histolens {

class Gallery;

/// Maps the slide by a linear probe on its annotations, which a click on a tile adds to.
class TeachPanel : public TilePanel {
    Q_OBJECT

public:
    explicit TeachPanel(Workbench& bench);

    const Lesson& lesson() const { return m_lesson; }

protected:
    void useTiles() override;
    void inspect(Level0Point place) override;

private:
    void refit();
    void showLesson();
    void save();

    QComboBox* m_class;
    Gallery* m_uncertain;
    QPushButton* m_save;
    Lesson m_lesson;
    int m_revision = -1; ///< of the shapes that it is from
};

} // namespace histolens
