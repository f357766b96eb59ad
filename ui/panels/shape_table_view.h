#pragma once

#include "core/annotation/shape_table.h"
#include "ui/workbench.h"

#include <QAbstractTableModel>
#include <QTableView>

namespace histolens {

/// The active slide's shapes that are shown. They are sorted in the background, and only while this is visible.
class ShapeTableView : public QTableView {
    Q_OBJECT
public:
    explicit ShapeTableView(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    class Rows;
    struct Request {
        const SlideDocument* document = nullptr;
        int revision = 0;
        QSet<QString> hiddenClasses;
        std::optional<Mpp> mpp;
        int column = 0;
        Qt::SortOrder order = Qt::AscendingOrder;

        bool operator==(const Request&) const = default;
    };

    void follow();
    void markSelected();
    void goTo(const QModelIndex& index, bool fits);

    Workbench& m_bench;
    Rows* m_rows;
    Request m_request;
    ShapeList m_marked;
    bool m_isSorting = false;
    bool m_isMarking = false;
};

} // namespace histolens
