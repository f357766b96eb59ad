#include "ui/panels/slide_list.h"

#include "ui/commands/menus.h"

#include <QtWidgets>

namespace histolens {
namespace {

class SlideDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, std::max(SlideListModel::thumbnailSize.height(), 2 * option.fontMetrics.height()) + 2 * margin};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        const QRect inner = option.rect - QMargins(margin, margin, margin, margin);
        const QRect frame(inner.topLeft(), SlideListModel::thumbnailSize);
        const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
        painter->save();
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        painter->fillRect(frame, option.palette.dark());
        painter->drawImage(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                               thumbnail.size().scaled(frame.size(), Qt::KeepAspectRatio), frame),
                           thumbnail);

        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const QRect text = inner.adjusted(frame.width() + 2 * margin, 0, 0, -inner.height() / 2);
        const auto write = [&](const QRect& area, Qt::Alignment alignment, int role, QPalette::ColorRole colour,
                               Qt::TextElideMode elision) {
            painter->setPen(option.palette.color(isSelected ? QPalette::HighlightedText : colour));
            painter->drawText(area, static_cast<int>(alignment) | Qt::TextSingleLine,
                              option.fontMetrics.elidedText(index.data(role).toString(), elision, area.width()));
        };
        write(text, Qt::AlignBottom, Qt::DisplayRole, QPalette::Text, Qt::ElideMiddle);
        write(text.translated(0, text.height()), Qt::AlignTop, SlideListModel::StateRole, QPalette::PlaceholderText,
              Qt::ElideRight);
        painter->restore();
    }

private:
    static constexpr int margin = 4;
};

} // namespace

SlideList::SlideList(Workbench& bench) : m_bench(bench), m_slides(new SlideListModel(bench.session, this))
{
    setModel(m_slides);
    setItemDelegate(new SlideDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName("Slides");
    connect(this, &QListView::clicked, this, &SlideList::open);
    connect(m_slides, &QAbstractItemModel::modelReset, this, &SlideList::markOpenSlide);
    connect(&bench.opener, &SlideOpener::opened, this, &SlideList::markOpenSlide);

    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Remove from Workspace…", this, &SlideList::removeCurrent);
}

void SlideList::removeCurrent()
{
    if (const QString key = currentIndex().data(SlideListModel::KeyRole).toString(); !key.isEmpty()) {
        removeSlide(m_bench, key, currentIndex().data().toString());
    }
}

bool SlideList::event(QEvent* event)
{
    // Here, Delete is for the slide and not for the selected shapes.
    if (event->type() == QEvent::ShortcutOverride && dynamic_cast<QKeyEvent&>(*event).key() == Qt::Key_Delete) {
        event->accept();
        return true;
    }
    return QListView::event(event);
}

void SlideList::open(const QModelIndex& index)
{
    if (index.isValid()) {
        m_bench.opener.openOne(index.data(SlideListModel::PathRole).toString());
    }
}

void SlideList::markOpenSlide()
{
    const SlideDocument* document = m_bench.views.document();
    for (int row = 0; document != nullptr && row < m_slides->rowCount(); ++row) {
        if (QFileInfo(m_slides->index(row).data(SlideListModel::PathRole).toString()).absoluteFilePath() ==
            document->record().path) {
            setCurrentIndex(m_slides->index(row));
            return;
        }
    }
}

void SlideList::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        open(currentIndex());
    } else if (event->key() == Qt::Key_Delete) {
        removeCurrent();
    } else {
        QListView::keyPressEvent(event);
    }
}

void SlideList::paintEvent(QPaintEvent* event)
{
    QListView::paintEvent(event);
    if (m_slides->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect().adjusted(8, 8, -8, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         "Slides that you open appear here.");
    }
}

} // namespace histolens
