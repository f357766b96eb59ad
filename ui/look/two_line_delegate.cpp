#include "ui/look/two_line_delegate.h"

#include <QApplication>
#include <QPainter>

namespace histolens {

namespace {

constexpr int margin = 4;

} // namespace

QSize TwoLineDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {0, std::max(m_pictureSize.height(), 2 * option.fontMetrics.height()) + 2 * margin};
}

void TwoLineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const QRect inner = option.rect - QMargins(margin, margin, margin, margin);
    const QRect frame(inner.topLeft(), m_pictureSize);
    const auto picture = index.data(Qt::DecorationRole).value<QImage>();
    painter->save();
    painter->setRenderHint(QPainter::SmoothPixmapTransform);
    if (!frame.isEmpty()) {
        painter->fillRect(frame, option.palette.dark());
        painter->drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                               picture.size().scaled(frame.size(), Qt::KeepAspectRatio), frame),
                           picture);
    }
    if (const auto mark = index.data(Qt::ForegroundRole).value<QColor>(); mark.isValid()) {
        painter->fillRect(QRect(inner.topLeft(), QSize(6, inner.height())), mark);
    }
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const QRect text = inner.adjusted(frame.isEmpty() ? 0 : frame.width() + 2 * margin, 0, 0, -inner.height() / 2);
    const auto write = [&](const QRect& area, Qt::Alignment alignment, int role, QPalette::ColorRole colour,
                           Qt::TextElideMode elision) {
        painter->setPen(option.palette.color(isSelected ? QPalette::HighlightedText : colour));
        painter->drawText(area, static_cast<int>(alignment) | Qt::TextSingleLine,
                          option.fontMetrics.elidedText(index.data(role).toString(), elision, area.width()));
    };
    write(text, Qt::AlignBottom, Qt::DisplayRole, QPalette::Text, Qt::ElideMiddle);
    write(text.translated(0, text.height()), Qt::AlignTop, m_detailRole, QPalette::PlaceholderText, Qt::ElideRight);
    painter->restore();
}

} // namespace histolens
