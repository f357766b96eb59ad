#include "ui/dialogs/class_dialogs.h"

#include "core/workspace/class_renaming.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/icons.h"
#include "ui/look/widgets.h"
#include "ui/session/preferences.h"

#include <QColorDialog>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace histolens {

namespace {

/// The class leaves the list only once no stored shape has it, or it would be listed again.
void replaceClass(Session& session, const QString& from, const QString& to)
{
    session.finishEdits();
    session.runJob(
        "Changing the class “" + from + "”",
        [=, workspace = session.workspace(), author = preferences::author.get()](const JobControl&) {
            reclassifyEverywhere(workspace, from, to, author);
            workspace.changeClasses([&](ClassList& classes) { classes.remove(from); });
        },
        [&session] { session.refreshWork(); });
}

} // namespace

void editClass(QWidget& parent, Session& session, const QString& name)
{
    ClassList trial = session.classes().list();
    const QString listed = name.isEmpty() ? QString("New class %1").arg(trial.all().size()) : name;
    trial.adopt(listed);
    ShapeClass edited = *trial.find(listed);

    FormDialog dialog(parent, name.isEmpty() ? "New Class" : "Class");
    QLineEdit& text = dialog.add("&Name", new QLineEdit(name));
    QPushButton& colour = dialog.add("&Colour", new QPushButton(swatchIcon(edited.colour), "Choose…"));
    colour.setAutoDefault(false);
    QComboBox& key = dialog.add("&Key", new QComboBox);
    key.addItems({"None", "1", "2", "3", "4", "5", "6", "7", "8", "9"});
    key.setCurrentIndex(edited.key);
    QLabel& hint = dialog.add(dimLabel());
    const auto check = [&] {
        edited.name = text.text().simplified();
        const bool isTaken = edited.name != name &&
                             (session.classes().list().find(edited.name) != nullptr || edited.name == classLabel({}));
        const QString effect =
            !name.isEmpty() && edited.name != name ? "Its shapes on every slide get the new name." : "";
        hint.setText(isTaken ? "There is a class of this name." : effect);
        dialog.okButton().setEnabled(!edited.name.isEmpty() && !isTaken);
    };
    check();
    QObject::connect(&text, &QLineEdit::textChanged, &dialog, check);
    QObject::connect(&colour, &QPushButton::clicked, &dialog, [&] {
        if (const QColor chosen = QColorDialog::getColor(edited.colour, &dialog); chosen.isValid()) {
            edited.colour = chosen.rgb();
            colour.setIcon(swatchIcon(edited.colour));
        }
    });
    if (!dialog.ask()) {
        return;
    }
    edited.key = key.currentIndex();
    session.classes().change([edited](ClassList& classes) { classes.put(edited); });
    session.classes().setCurrent(edited.name);
    if (!name.isEmpty() && edited.name != name) {
        replaceClass(session, name, edited.name);
    }
}

void removeClass(QWidget& parent, Session& session, const QString& name)
{
    if (confirm(parent, "Remove Class",
                "Remove the class “" + name + "”?\n\nIts shapes on every slide stay, with no class.", "&Remove")) {
        replaceClass(session, name, {});
    }
}

} // namespace histolens
