#include "ui/dialogs/shape_dialogs.h"

#include "core/base/text.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/icons.h"
#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace histolens {

namespace {

QString timeText(qint64 timeMs)
{
    return QDateTime::fromMSecsSinceEpoch(timeMs).toString("yyyy-MM-dd HH:mm:ss");
}

/// What all of the shapes have, or nothing if they differ.
template <typename Value>
std::optional<Value> commonTo(const ShapeList& shapes, Value Shape::* member)
{
    const Value& first = *shapes.front().*member;
    return std::ranges::all_of(shapes, [&](const ShapePtr& one) { return *one.*member == first; })
               ? std::optional(first)
               : std::nullopt;
}

QComboBox* makeClassChoice(const ClassList& classes, const std::optional<QString>& current)
{
    auto* choice = new QComboBox;
    choice->setPlaceholderText("Several");
    choice->addItem(swatchIcon(classes.colourOf(QString())), classLabel({}), QString(""));
    for (const ShapeClass& one : classes.all()) {
        choice->addItem(swatchIcon(one.colour), one.name, one.name);
    }
    choice->setCurrentIndex(current ? choice->findData(*current) : -1);
    return choice;
}

} // namespace

void editProperties(QWidget& parent, SlideDocument& document)
{
    const QPointer editor = &document.shapes();
    const ShapeList selected = editor->selected();
    FormDialog dialog(parent, selected.size() == 1 ? "Shape" : countText(std::ssize(selected), "Shape"));
    const QLineEdit& name = dialog.add("&Name", new QLineEdit(commonTo(selected, &Shape::name).value_or(QString())));
    const QComboBox& classes = dialog.add(
        "&Class", makeClassChoice(document.session().classes().list(), commonTo(selected, &Shape::className)));
    const QPlainTextEdit& note = dialog.addNote(commonTo(selected, &Shape::note).value_or(QString()));
    QCheckBox& lock = dialog.add("", new QCheckBox("&Locked"));
    const std::optional<bool> isLocked = commonTo(selected, &Shape::isLocked);
    lock.setCheckState(
        isLocked.transform([](bool all) { return all ? Qt::Checked : Qt::Unchecked; }).value_or(Qt::PartiallyChecked));
    if (const Shape& only = *selected.front(); selected.size() == 1) {
        dialog.add(
            "", dimLabel("Changed " + timeText(only.changedMs) + (only.author.isEmpty() ? "" : " by " + only.author)));
    }
    const std::tuple before(name.text(), classes.currentIndex(), note.toPlainText());
    if (!dialog.ask() || !editor) {
        return;
    }

    // Only the fields that the user changed, so that several shapes keep their differences.
    const auto ifChanged = [](bool isChanged, const QString& text) {
        return isChanged ? std::optional(text) : std::nullopt;
    };
    const auto change = [newName = ifChanged(name.text() != std::get<0>(before), name.text().trimmed()),
                         newClass =
                             ifChanged(classes.currentIndex() != std::get<1>(before), classes.currentData().toString()),
                         newNote = ifChanged(note.toPlainText() != std::get<2>(before), note.toPlainText()),
                         state = lock.checkState()](Shape& shape) {
        shape.name = newName.value_or(shape.name);
        shape.className = newClass.value_or(shape.className);
        shape.note = newNote.value_or(shape.note);
        shape.isLocked = state == Qt::PartiallyChecked ? shape.isLocked : state == Qt::Checked;
    };
    editor->editSelected("Change Properties", [change](const ShownShapes&, const ShapeList& shapes) {
        return changeShapes(shapes, change);
    });
}

void restoreEarlierVersion(QWidget& parent, SlideDocument& document)
{
    const auto versions = std::make_shared<std::vector<ShapeVersion>>();
    const auto choose = [&parent, versions, editor = QPointer(&document.shapes())] {
        QStringList lines;
        for (const ShapeVersion& one : *versions) {
            QStringList parts{timeText(one.timeMs), one.title, countText(one.shapeCount, "shape"), one.author};
            parts.removeAll("");
            lines.append(parts.join("  ·  "));
        }
        lines.append("Before the first edit");
        const auto chosen =
            chooseOne(parent, "Earlier Versions",
                      "Return to the shapes as they were after this edit. That can be undone too.", lines, "&Restore");
        if (chosen && editor) {
            const qint64 number = *chosen < std::ssize(*versions) ? versions->at(*chosen).number : 0;
            editor->edit("Restore Version",
                         [number](const ShapeBook& book, const JobControl&) { return book.editBackTo(number); });
        }
    };
    document.shapes().edit(
        "Reading the versions",
        [versions](const ShapeBook& book, const JobControl&) {
            *versions = book.versions();
            return Edit();
        },
        // Later, because the editor must not wait for a dialog.
        [&parent, choose](const Step&) { QTimer::singleShot(0, &parent, choose); });
}

std::optional<double> askDistance(QWidget& parent, const SlideInfo& slide, const QString& title, const QString& hint,
                                  double usual, bool mayBeNegative)
{
    const double unit = slide.mpp.value_or(Mpp::square(1)).mean();
    FormDialog dialog(parent, title);
    NumberBox& distance = dialog.add("&Distance", new NumberBox);
    distance.setRange(mayBeNegative ? -1e5 : 0.01, 1e5);
    distance.setSuffix(slide.mpp ? " µm" : " px");
    distance.setValue(usual * unit);
    distance.selectAll();
    dialog.add(dimLabel(hint));
    if (!dialog.ask()) {
        return std::nullopt;
    }
    distance.interpretText();
    return distance.value() / unit;
}

} // namespace histolens
