#include "core/base/text.h"
#include "ui/look/icons.h"
#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"
#include "ui/panels/shape_table_view.h"

#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

namespace histolens {

namespace {

QString classOf(const QTreeWidgetItem& item)
{
    return item.data(0, Qt::UserRole).toString();
}

void showClasses(QTreeWidget& tree, const Workbench& bench)
{
    const ClassBook& classes = bench.session.classes();
    const QList<ShapeClass> all =
        classes.list().all() + QList<ShapeClass>{{.colour = classes.list().colourOf(QString())}};
    const QSignalBlocker quiet(tree);
    while (tree.topLevelItemCount() > all.size()) {
        delete tree.topLevelItem(tree.topLevelItemCount() - 1);
    }
    for (int index = 0; const ShapeClass& one : all) {
        QTreeWidgetItem* item =
            index < tree.topLevelItemCount() ? tree.topLevelItem(index) : new QTreeWidgetItem(&tree);
        item->setData(0, Qt::UserRole, one.name);
        item->setText(0, classLabel(one.name));
        item->setData(0, Qt::DecorationRole, QColor(one.colour));
        item->setCheckState(0, classes.hidden().contains(one.name) ? Qt::Unchecked : Qt::Checked);
        item->setText(1, one.key != 0 || one.name.isEmpty() ? QString::number(one.key) : "");
        const qsizetype count = bench.hasSlide() ? bench.views.document()->shapes().picture().countOf(one.name) : 0;
        item->setText(2, count > 0 ? QString::number(count) : "");
        item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        if (one.name == classes.current()) {
            tree.setCurrentItem(item);
        }
        ++index;
    }
}

QWidget* makeClassList(Workbench& bench)
{
    auto* tree = new QTreeWidget;
    tree->setObjectName("classes");
    tree->setAccessibleName("Classes");
    tree->setHeaderLabels({"Class", "Key", "Shapes"});
    tree->setRootIsDecorated(false);
    tree->setUniformRowHeights(true);
    tree->setIconSize({10, 10});
    tree->header()->setStretchLastSection(false);
    tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree->header()->resizeSection(1, tree->fontMetrics().horizontalAdvance("Key") + 14);
    tree->header()->resizeSection(2, tree->fontMetrics().horizontalAdvance("Shapes") + 14);
    tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    for (const QString id : {"classify", "newClass", "editClass", "removeClass"}) {
        tree->addAction(bench.commands.action(id));
    }
    ClassBook& classes = bench.session.classes();
    const auto show = [tree, &bench] { showClasses(*tree, bench); };
    show();
    QObject::connect(&classes, &ClassBook::changed, tree, show, Qt::QueuedConnection);
    QObject::connect(&bench.views, &ViewGrid::changed, tree,
                     [=, &bench, shown = std::pair<const void*, int>()] mutable {
                         const SlideDocument* document = bench.views.document();
                         if (const std::pair<const void*, int> now(
                                 document, document != nullptr ? document->shapes().revision() : 0);
                             std::exchange(shown, now) != now) {
                             show();
                         }
                     });
    QObject::connect(tree, &QTreeWidget::currentItemChanged, tree, [&classes](const QTreeWidgetItem* item) {
        // The click may be on the box of a hidden class, which must then not be shown and hidden again.
        if (item != nullptr && item->checkState(0) == Qt::Checked) {
            classes.setCurrent(classOf(*item));
        }
    });
    QObject::connect(tree, &QTreeWidget::itemChanged, tree, [&classes](const QTreeWidgetItem* item) {
        classes.setShown(classOf(*item), item->checkState(0) == Qt::Checked);
    });
    QObject::connect(tree, &QTreeWidget::itemDoubleClicked, bench.commands.action("editClass"), &QAction::trigger);
    return tree;
}

QWidget* makeToolSizes(Workbench& bench)
{
    using Options = ViewSettings::Options;
    ViewSettings& settings = bench.settings;
    auto* brush = new QSpinBox;
    brush->setAccessibleName("Brush width");
    brush->setToolTip("The width of the brush on the screen (Alt and the wheel)");
    brush->setRange(ViewSettings::leastBrushPx, ViewSettings::mostBrushPx);
    brush->setKeyboardTracking(false);
    brush->setSuffix(" px");
    auto* box = new NumberBox;
    box->setAccessibleName("Box side");
    box->setToolTip("The side of the fixed-size box");
    box->setDecimals(0);
    box->setRange(1, 9999);
    auto* sizes = new QWidget;
    sizes->setLayout(row({new QLabel("Brush"), brush, nullptr, new QLabel("Box"), box}));
    sizes->layout()->setContentsMargins({});
    const auto show = [=, &bench, &settings] {
        const QSignalBlocker quietBrush(brush);
        const QSignalBlocker quietBox(box);
        if (const QString unit = bench.hasSlide() && !bench.views.document()->info().mpp ? " px" : " µm";
            box->suffix() != unit) {
            box->setSuffix(unit);
        }
        if (brush->value() != settings.options().brushPx || box->value() != settings.options().boxSide) {
            brush->setValue(settings.options().brushPx);
            box->setValue(settings.options().boxSide);
        }
    };
    show();
    QObject::connect(&settings, &ViewSettings::changed, sizes, show);
    QObject::connect(&bench.views, &ViewGrid::changed, sizes, show);
    QObject::connect(brush, &QSpinBox::valueChanged, sizes,
                     [&settings](int px) { settings.set(&Options::brushPx, px); });
    QObject::connect(box, &NumberBox::valueChanged, sizes,
                     [&settings](double side) { settings.set(&Options::boxSide, side); });
    return sizes;
}

QString totalsOf(const SlideDocument& document)
{
    const ShapeEditor& editor = document.shapes();
    if (editor.selected().empty()) {
        const qsizetype points = editor.picture().pointCount();
        return countText(editor.picture().count(), "shape") +
               (points > 0 ? ", with " + countText(points, "point") : "");
    }
    double area = 0;
    qsizetype points = 0;
    for (const ShapePtr& shape : editor.selected()) {
        area += shape->geometry.area();
        points += shape->geometry.form() == Form::Points ? shape->geometry.vertexCount() : 0;
    }
    const std::optional<Mpp> mpp = document.info().mpp;
    const QString areaText =
        mpp ? QString("%1 mm²").arg(area * mpp->x * mpp->y / 1e6, 0, 'g', 4) : QString("%1 px²").arg(area, 0, 'f', 0);
    return QString("%1 selected").arg(editor.selected().size()) + (area > 0 ? ", " + areaText : "") +
           (points > 0 ? ", " + countText(points, "point") : "");
}

} // namespace

QWidget* makeAnnotationsPanel(Workbench& bench)
{
    auto* lists = new QSplitter(Qt::Vertical);
    lists->addWidget(makeClassList(bench));
    lists->addWidget(new ShapeTableView(bench));
    lists->setChildrenCollapsible(false);
    lists->setSizes({1000, 2000});
    QLabel* totals = dimLabel();
    totals->setObjectName("shapeTotals");
    totals->setWordWrap(false);
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(makeToolSizes(bench));
    layout->addWidget(lists, 1);
    layout->addWidget(totals);
    panel->setFocusProxy(lists->widget(1));
    QObject::connect(&bench.views, &ViewGrid::changed, totals,
                     [totals, &bench] { totals->setText(bench.hasSlide() ? totalsOf(*bench.views.document()) : ""); });
    return panel;
}

} // namespace histolens
