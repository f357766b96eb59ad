#include "ui/panels/shape_table_view.h"

#include "ui/panels/panels.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QtConcurrentRun>

namespace histolens {

class ShapeTableView::Rows : public QAbstractTableModel {
public:
    Rows(const ClassBook& classes, QObject* parent) : QAbstractTableModel(parent), m_classes(classes) {}

    const ShapeList& shapes() const { return m_shapes; }
    void show(ShapeList shapes, std::optional<Mpp> mpp)
    {
        beginResetModel();
        QThreadPool::globalInstance()->start([earlier = std::exchange(m_shapes, std::move(shapes))] {});
        m_mpp = mpp;
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_shapes.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return shapeColumnCount - 1; } // all but the id

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole
                   ? headingOf(static_cast<ShapeColumn>(section), m_mpp.has_value())
                   : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const auto& shape = *m_shapes.at(index.row());
        const auto column = static_cast<ShapeColumn>(index.column());
        if (role == Qt::DecorationRole && column == ShapeColumn::Class) {
            return QColor(m_classes.list().colourOf(shape));
        }
        if (role == Qt::TextAlignmentRole && column >= ShapeColumn::Area && column <= ShapeColumn::Points) {
            return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        }
        const QVariant cell = role == Qt::DisplayRole ? cellOf(shape, column, m_mpp) : QVariant();
        if (cell.typeId() == QMetaType::Double) {
            return QLocale().toString(cell.toDouble(), 'f',
                                      cell.toDouble() < 100 && column != ShapeColumn::Points ? 1 : 0);
        }
        return cell.typeId() == QMetaType::QDateTime ? cell.toDateTime().toLocalTime() : cell;
    }

private:
    const ClassBook& m_classes;
    ShapeList m_shapes;
    std::optional<Mpp> m_mpp;
};

ShapeTableView::ShapeTableView(Workbench& bench) : m_bench(bench), m_rows(new Rows(bench.session.classes(), this))
{
    setModel(m_rows);
    setAccessibleName("Shapes");
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setIconSize({10, 10});
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    QHeaderView& header = *horizontalHeader();
    header.setDefaultSectionSize(fontMetrics().horizontalAdvance("Length (µm)") + 20);
    header.setHighlightSections(false);
    for (const ShapeColumn column : {ShapeColumn::Class, ShapeColumn::Form, ShapeColumn::Area}) {
        header.resizeSection(std::to_underlying(column), fontMetrics().horizontalAdvance("Area (µm²)") + 12);
    }
    // What a narrow panel has room for comes first.
    for (int place = 0; const ShapeColumn column : {ShapeColumn::Class, ShapeColumn::Form, ShapeColumn::Area}) {
        header.moveSection(header.visualIndex(std::to_underlying(column)), place++);
    }
    header.setSortIndicator(-1, Qt::AscendingOrder);
    header.setSortIndicatorShown(true);
    header.setSortIndicatorClearable(true);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    for (const QString id : {"properties", "delete", "lock", "unlock", "accept", "keepVersion", "exportTable"}) {
        addAction(bench.commands.action(id));
    }
    connect(&header, &QHeaderView::sortIndicatorChanged, this, &ShapeTableView::follow);
    connect(&bench.views, &ViewGrid::changed, this, &ShapeTableView::follow);
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) { goTo(index, true); });
}

void ShapeTableView::showEvent(QShowEvent* event)
{
    QTableView::showEvent(event);
    follow();
}

void ShapeTableView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        goTo(currentIndex(), true);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void ShapeTableView::follow()
{
    const SlideDocument* document = m_bench.views.document();
    if (document != m_request.document) {
        m_rows->show({}, {});
        m_request = {};
    }
    if (document == nullptr || !isVisible() || m_isSorting) {
        return;
    }
    const ShownShapes shown = document->shapes().shown();
    const Request request{.document = document,
                          .revision = document->shapes().revision(),
                          .hiddenClasses = shown.hiddenClasses,
                          .mpp = document->info().mpp,
                          .column = horizontalHeader()->sortIndicatorSection(),
                          .order = horizontalHeader()->sortIndicatorOrder()};
    if (std::exchange(m_request, request) == request) {
        markSelected();
        viewport()->update();
        return;
    }
    const auto sort = [shown, request] {
        ShapeList shapes = shown.all();
        if (request.column >= 0) {
            sortShapes(shapes, static_cast<ShapeColumn>(request.column), request.order, request.mpp);
        }
        return shapes;
    };
    m_isSorting = true;
    QtConcurrent::run(sort).then(this, [this, request](QFuture<ShapeList> sorted) {
        m_isSorting = false;
        if (request == m_request) {
            m_rows->show(sorted.takeResult(), request.mpp);
            m_marked.clear();
        }
        follow();
    });
}

void ShapeTableView::markSelected()
{
    const ShapeEditor& editor = m_bench.views.document()->shapes();
    if (editor.isBusy() || m_marked == editor.selected()) {
        return;
    }
    m_marked = editor.selected();
    constexpr qsizetype mostRanges = 500; // Qt walks them all for each cell
    QItemSelection rows;
    const ShapeList& shapes = m_rows->shapes();
    const auto isSelected = [&](const ShapePtr& one) { return editor.isSelected(*one); };
    for (auto end = shapes.begin(); !m_marked.empty() && rows.size() < mostRanges;) {
        const auto first = std::find_if(end, shapes.end(), isSelected);
        if (first == shapes.end()) {
            break;
        }
        end = std::find_if_not(first, shapes.end(), isSelected);
        rows.select(m_rows->index(static_cast<int>(first - shapes.begin()), 0),
                    m_rows->index(static_cast<int>(end - shapes.begin()) - 1, m_rows->columnCount({}) - 1));
    }
    const QScopedValueRollback marking(m_isMarking, true);
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    if (!rows.isEmpty()) {
        const QModelIndex first = m_rows->index(rows.front().top(), horizontalHeader()->logicalIndexAt(0));
        selectionModel()->setCurrentIndex(first, QItemSelectionModel::NoUpdate);
    }
}

void ShapeTableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTableView::selectionChanged(selected, deselected);
    if (m_isMarking || !m_bench.hasSlide()) {
        return;
    }
    m_marked.clear();
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        m_marked.append_range(std::span(m_rows->shapes()).subspan(range.top(), range.height()));
    }
    const bool isOne = m_marked.size() == 1;
    m_bench.settings.reveal(layers::annotations);
    m_bench.views.document()->shapes().select(ShapeList(m_marked));
    if (isOne) {
        goTo(selectionModel()->selection().front().topLeft(), false);
    }
}

void ShapeTableView::goTo(const QModelIndex& index, bool fits)
{
    if (!index.isValid()) {
        return;
    }
    SlideView& view = m_bench.views.active();
    const Level0Rect& box = m_rows->shapes().at(index.row())->geometry.box();
    constexpr double leastReachPx = 200;
    Camera camera = view.camera();
    if (fits) {
        camera = camera.fitting(
            Level0Rect::around(box.centre(), std::max({0.65 * box.width, 0.65 * box.height, leastReachPx})),
            view.size());
    } else if (!QRectF(view.rect()).contains(camera.toScreen(view.size()).map(toQt(box.centre())))) {
        camera.centre = box.centre();
    }
    view.navigator().moveTo(camera, Navigator::Motion::Glide);
}

} // namespace histolens
