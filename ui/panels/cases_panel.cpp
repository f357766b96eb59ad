#include "core/base/text.h"
#include "ui/commands/menus.h"
#include "ui/look/two_line_delegate.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/slide_list_model.h"

#include <QTreeWidget>

namespace histolens {

namespace {

constexpr int detailRole = Qt::AccessibleDescriptionRole;
constexpr int keyRole = Qt::UserRole;

QString stateOf(const CaseSlide& slide, const Worklist& worklist)
{
    const SlideReview& review = slide.review;
    if (review.completion) {
        const ReviewItems lesions = review.lesions();
        return (review.completion->isByEye ? "By eye: " : "Reviewed: ") +
               (lesions.empty() ? "no lesion" : sizeText(lesions.front().sizeMm));
    }
    if (slide.record.size.empty()) {
        return "Cannot be opened";
    }
    return review.isHe() ? stateText(worklist.scanOf(slide.record.key)) : review.stain + ", to read by eye";
}

QString stateOf(const Case& one, const Worklist& worklist)
{
    const auto count = [&](auto test) { return std::ranges::count_if(one.slides, test); };
    const qsizetype reviewed = count([](const CaseSlide& slide) { return slide.review.completion.has_value(); });
    if (reviewed == std::ssize(one.slides)) {
        return stageOf(one).text() + ", all reviewed";
    }
    return QString("%1/%2 scanned, %3/%4 reviewed")
        .arg(count([&](const CaseSlide& slide) {
            return worklist.scanOf(slide.record.key).value_or(ScanState()).scannedShare == 1;
        }))
        .arg(count([](const CaseSlide& slide) { return slide.review.isHe(); }))
        .arg(reviewed)
        .arg(one.slides.size());
}

/// Reuses the rows that are there, so that the list keeps its place.
QTreeWidgetItem& rowOf(QTreeWidgetItem& parent, int index, qsizetype count)
{
    while (parent.childCount() > count) {
        delete parent.child(parent.childCount() - 1);
    }
    return index < parent.childCount() ? *parent.child(index) : *new QTreeWidgetItem(&parent);
}

void showCases(QTreeWidget& tree, const Worklist& worklist, const QString& openKey)
{
    if (worklist.cases().empty()) {
        tree.clear();
    }
    for (int index = 0; const Case& one : worklist.cases()) {
        QTreeWidgetItem& top = rowOf(*tree.invisibleRootItem(), index++, std::ssize(worklist.cases()));
        top.setText(0, one.name);
        top.setData(0, detailRole, stateOf(one, worklist));
        top.setData(0, keyRole, firstToReview(one).record.key);
        for (int inner = 0; const CaseSlide& slide : one.slides) {
            QTreeWidgetItem& item = rowOf(top, inner++, std::ssize(one.slides));
            const QStringList nodes = slide.review.nodes();
            item.setText(0, (nodes.isEmpty() ? "Which node?" : "Node " + nodes.join(", ")) + "  ·  " +
                                slide.record.name());
            item.setData(0, detailRole, stateOf(slide, worklist));
            item.setData(0, keyRole, slide.record.key);
            if (slide.record.key == openKey && tree.currentItem() != &item && !tree.hasFocus()) {
                tree.setCurrentItem(&item);
            }
        }
    }
}

QString summaryOf(const Case* own)
{
    if (own == nullptr) {
        return "Slides with names such as patient_004_node_4 form cases by themselves. The Case menu has other ways.";
    }
    const Staging staging = stageOf(*own);
    return staging.reasons.join(' ');
}

} // namespace

QWidget* makeCasesPanel(Workbench& bench)
{
    auto* tree = new QTreeWidget;
    tree->setObjectName("worklist");
    tree->setAccessibleName("Cases");
    tree->setHeaderHidden(true);
    tree->setUniformRowHeights(true);
    tree->setIndentation(14);
    tree->setExpandsOnDoubleClick(false);
    tree->setItemDelegate(new TwoLineDelegate(tree, detailRole));
    QLabel* category = headingLabel({}, 1.15);
    category->setObjectName("category");
    QLabel* reasons = dimLabel();
    reasons->setObjectName("reasons");
    reasons->setMinimumWidth(1);

    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(checkBoxFor(bench.commands.action("bySuspicion"), "Most suspicious first"));
    layout->addWidget(tree, 1);
    layout->addWidget(category);
    layout->addWidget(reasons);
    layout->addWidget(buttonFor(bench.commands.action("report"), "Write the Report…"));
    panel->setFocusProxy(tree);

    Worklist& worklist = bench.session.worklist();
    const auto show = [=, &bench, &worklist] {
        const QString key = bench.hasSlide() ? bench.views.document()->key() : QString();
        showCases(*tree, worklist, key);
        const Case* own = worklist.caseOf(key);
        category->setText(own != nullptr ? stageOf(*own).text() : "");
        reasons->setText(own == nullptr && !worklist.cases().empty() ? "Choose a case to review it." : summaryOf(own));
    };
    const auto open = [&bench](const QTreeWidgetItem* item) {
        openForReview(bench, item->data(0, keyRole).toString());
    };
    show();
    QObject::connect(&worklist, &Worklist::changed, panel, show);
    QObject::connect(&bench.views, &ViewGrid::documentChanged, panel, show);
    QObject::connect(tree, &QTreeWidget::itemClicked, panel, open);
    QObject::connect(tree, &QTreeWidget::itemActivated, panel, open);
    return panel;
}

} // namespace histolens
