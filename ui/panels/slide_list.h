#pragma once

#include "ui/session/slide_list_model.h"
#include "ui/workbench.h"

#include <QListView>

namespace histolens {

/// A list of slides. A click or Enter opens one, and Delete removes it from the workspace.
class SlideList : public QListView {
    Q_OBJECT

public:
    explicit SlideList(Workbench& bench);

    SlideListModel& slides() { return *m_slides; }

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void open(const QModelIndex& index);
    void removeCurrent();
    void markOpenSlide();

    Workbench& m_bench;
    SlideListModel* m_slides;
};

} // namespace histolens
