#pragma once

#include <QStyledItemDelegate>

namespace histolens {

/// A row with a picture, if it has a size, beside a title and a dimmer line from `detailRole`.
/// A colour in the foreground role marks the row's edge.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    TwoLineDelegate(QObject* parent, int detailRole, QSize pictureSize = {0, 0})
        : QStyledItemDelegate(parent), m_detailRole(detailRole), m_pictureSize(pictureSize)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    int m_detailRole;
    QSize m_pictureSize;
};

} // namespace histolens
