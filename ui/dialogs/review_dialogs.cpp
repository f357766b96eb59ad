#include "ui/dialogs/review_dialogs.h"

#include "core/base/text.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

namespace histolens {

namespace {

QString leftOpen(const Completion& done)
{
    QStringList lines;
    if (done.undecided > 0) {
        lines.append(countText(done.undecided, "candidate") + " undecided or deferred");
    }
    for (const auto& [area, state] :
         {std::pair(done.unanalysedMm2, "not analysed"), {done.unreadableMm2, "unreadable"}}) {
        if (area > 0) {
            lines.append(QString("%1 mm² of tissue %2").arg(area, 0, 'g', 2).arg(state));
        }
    }
    return lines.join('\n');
}

} // namespace

void editLesion(QWidget& parent, SlideDocument& document)
{
    const QPointer reviewer = &document.reviewer();
    const ReviewItem item = *reviewer->current();
    FormDialog dialog(parent, "Size and Note");
    NumberBox& size = dialog.add("&Longest extent", new NumberBox);
    size.setDecimals(3);
    size.setRange(0, 200);
    size.setSingleStep(0.05);
    size.setSuffix(" mm");
    size.setValue(item.sizeMm);
    QCheckBox& cells = dialog.add("", new QCheckBox("More than 200 &cells"));
    cells.setChecked(item.hasManyCells);
    QComboBox* node = nullptr;
    if (const QStringList nodes = reviewer->review().nodes(); nodes.size() > 1) {
        node = &dialog.add("&Node", new QComboBox);
        node->addItems(nodes);
        node->setCurrentIndex(static_cast<int>(nodes.indexOf(item.node)));
    }
    const QPlainTextEdit& note = dialog.addNote(item.note);
    size.selectAll();
    const double shownSize = size.value();
    if (!dialog.ask() || !reviewer) {
        return;
    }
    size.interpretText();
    ReviewItem edited = item;
    if (size.value() != shownSize) {
        edited.isSizeGiven = size.value() > 0;
        edited.sizeMm = edited.isSizeGiven ? size.value() : extentMm(item.outline, document.info().mpp);
    }
    edited.hasManyCells = cells.isChecked();
    edited.node = node != nullptr ? node->currentText() : item.node;
    edited.note = note.toPlainText().trimmed();
    if (edited != item) {
        reviewer->correct("Change Size or Note",
                          [&](const Corrections& corrections, const ReviewItem&) { return corrections.store(edited); });
    }
}

void editSlideFacts(QWidget& parent, SlideDocument& document)
{
    const QPointer reviewer = &document.reviewer();
    const SlideReview review = reviewer->review();
    FormDialog dialog(parent, "Case, Nodes and Stain");
    QComboBox& name = dialog.add("&Case", new QComboBox);
    name.setEditable(true);
    name.setCompleter(nullptr); // "case 1" must not turn into "case 12"
    name.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const Case& one : document.session().worklist().cases()) {
        name.addItem(one.name);
    }
    name.setCurrentText(review.caseName());
    name.lineEdit()->setPlaceholderText("None");
    QLineEdit& nodes = dialog.add("&Nodes on this slide", new QLineEdit(review.nodes().join(", ")));
    nodes.setPlaceholderText("Such as 1, or 2, 3");
    QComboBox& stain = dialog.add("&Stain", new QComboBox);
    stain.setEditable(true);
    stain.addItems({"H&E", "Cytokeratin", "Other"});
    const QString shownStain = review.stain.isEmpty() ? "H&E" : review.stain;
    stain.setCurrentText(shownStain);
    const QPlainTextEdit& note = dialog.addNote(review.note);
    if (!dialog.ask() || !reviewer) {
        return;
    }
    reviewer->change("Change Case", [&](SlideReview& changed) {
        changed.placement = {.caseName = name.currentText().simplified(), .nodes = parseNodes(nodes.text())};
        changed.stain = stain.currentText() == shownStain ? review.stain : stain.currentText().simplified();
        changed.note = note.toPlainText().trimmed();
    });
}

void markReviewed(QWidget& parent, SlideDocument& document)
{
    const QPointer reviewer = &document.reviewer();
    const bool isScanned = document.scan().hasFindings() && document.scan().state() == SlideScan::State::Complete &&
                           document.scan().analysis().coverage.analysedMm2 > 0;
    const QString open = leftOpen(reviewer->completion(false));
    if (isScanned && open.isEmpty()) {
        reviewer->complete(false);
        return;
    }
    const bool hasUnshown = !reviewer->unshown().isEmpty();
    const QString question =
        isScanned ? "This is left open, and the report will say so:\n\n" + open
                  : "No finished scan covers this slide. You can complete it by eye, and the report will say so.";
    QMessageBox box(QMessageBox::Question, "Mark Reviewed", question, QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    QPushButton* usual =
        isScanned ? box.addButton(hasUnshown ? "&Show What I Have Not Seen" : "&Mark Reviewed", QMessageBox::AcceptRole)
                  : nullptr;
    const QPushButton* byEye = box.addButton("Complete by &Eye", QMessageBox::ActionRole);
    box.setDefaultButton(isScanned ? usual : qobject_cast<QPushButton*>(box.button(QMessageBox::Cancel)));
    box.exec();
    if (reviewer && box.clickedButton() == byEye) {
        reviewer->complete(true);
    } else if (reviewer && isScanned && box.clickedButton() == usual) {
        hasUnshown ? reviewer->goTo(reviewer->unshown().value(0, -1)) : reviewer->complete(false);
    }
}

} // namespace histolens
