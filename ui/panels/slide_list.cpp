#include "ui/panels/slide_list.h"

#include "ui/commands/menus.h"
#include "ui/look/two_line_delegate.h"

#include <QtWidgets>

namespace histolens {

SlideList::SlideList(Workbench& bench) : m_bench(bench), m_slides(new SlideListModel(bench.session, this))
{
    setModel(m_slides);
    setItemDelegate(new TwoLineDelegate(this, SlideListModel::StateRole, SlideListModel::thumbnailSize));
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
