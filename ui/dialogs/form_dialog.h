#pragma once

#include <QDialog>
#include <QFormLayout>

#include <optional>

class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace histolens {

/// A dialog of labelled fields.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget& parent, const QString& title, const QString& okText = "OK");

    /// The field is named after its label. One in the first row gets the focus.
    template <typename Widget>
    Widget& add(const QString& label, Widget* field)
    {
        field->setObjectName(QString(label).remove('&'));
        m_form->addRow(label, field);
        if (m_form->rowCount() == 1) {
            field->setFocus();
        }
        return *field;
    }
    /// Adds a widget that takes the whole width.
    template <typename Widget>
    Widget& add(Widget* widget)
    {
        m_form->addRow(widget);
        return *widget;
    }

    /// Adds a few lines of free text.
    QPlainTextEdit& addNote(const QString& text);

    /// The form cannot be accepted while this field is shown and empty.
    void require(const QLineEdit& field);
    void setShown(QWidget& field, bool isShown);
    /// Fills the fields with what they held when a form of this title was last accepted. Call it once all are added.
    void remember();
    QPushButton& okButton() const { return *m_ok; }
    bool ask() { return exec() == Accepted; }

private:
    void checkRequired() const;

    QFormLayout* m_form = new QFormLayout;
    QList<const QLineEdit*> m_required;
    QPushButton* m_ok;
};

/// The index of the item that the user picked.
std::optional<int> chooseOne(QWidget& parent, const QString& title, const QString& prompt, const QStringList& items,
                             const QString& okText = "OK");

/// Empty if the user gives up. A name with no suffix gets the first of the chosen filter.
QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion, const QStringList& filters);

/// Asks before something that cannot be undone. `verb` is the button that does it.
bool confirm(QWidget& parent, const QString& title, const QString& question, const QString& verb);

} // namespace histolens
