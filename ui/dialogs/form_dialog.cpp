#include "ui/dialogs/form_dialog.h"

#include "ui/look/widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMetaProperty>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTimer>

namespace histolens {

FormDialog::FormDialog(QWidget& parent, const QString& title, const QString& okText) : QDialog(&parent)
{
    setWindowTitle(title);
    setMinimumWidth(25 * fontMetrics().height());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_ok = buttons->button(QDialogButtonBox::Ok);
    m_ok->setText(okText);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QPlainTextEdit& FormDialog::addNote(const QString& text)
{
    QPlainTextEdit& note = add("N&ote", new QPlainTextEdit(text));
    note.setTabChangesFocus(true);
    note.setMaximumHeight(7 * note.fontMetrics().height());
    return note;
}

void FormDialog::require(const QLineEdit& field)
{
    m_required.append(&field);
    connect(&field, &QLineEdit::textChanged, this, &FormDialog::checkRequired);
    checkRequired();
}

void FormDialog::setShown(QWidget& field, bool isShown)
{
    m_form->setRowVisible(&field, isShown);
    checkRequired();
    QTimer::singleShot(0, this, &QWidget::adjustSize);
}

void FormDialog::checkRequired() const
{
    m_ok->setEnabled(std::ranges::all_of(m_required, [this](const QLineEdit* field) {
        return !field->isVisibleTo(this) || !field->text().trimmed().isEmpty();
    }));
}

void FormDialog::remember()
{
    for (int row = 0; row < m_form->rowCount(); ++row) {
        const QLayoutItem* item = m_form->itemAt(row, QFormLayout::FieldRole);
        QWidget* field = item != nullptr ? item->widget() : nullptr;
        if (field == nullptr || !field->metaObject()->userProperty().isWritable() || field->inherits("QPushButton")) {
            continue;
        }
        const QMetaProperty value = field->metaObject()->userProperty();
        const QString key = "forms/" + windowTitle() + '/' +
                            (field->objectName().isEmpty() ? QString::number(row) : field->objectName().remove('/'));
        if (QSettings().contains(key)) {
            value.write(field, QSettings().value(key));
        }
        connect(this, &QDialog::accepted, field, [=] { QSettings().setValue(key, value.read(field)); });
    }
}

std::optional<int> chooseOne(QWidget& parent, const QString& title, const QString& prompt, const QStringList& items,
                             const QString& okText)
{
    FormDialog dialog(parent, title, okText);
    dialog.add(plainLabel(prompt));
    QListWidget& list = dialog.add(new QListWidget);
    list.setUniformItemSizes(true);
    list.addItems(items);
    list.setCurrentRow(0);
    list.setFocus();
    dialog.resize(30 * dialog.fontMetrics().height(), 18 * dialog.fontMetrics().height());
    QObject::connect(&list, &QListWidget::itemActivated, &dialog, &QDialog::accept);
    return dialog.ask() && list.currentRow() >= 0 ? std::optional(list.currentRow()) : std::nullopt;
}

QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion, const QStringList& filters)
{
    QFileDialog dialog(&parent, title, suggestion);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto useSuffixOf = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1, 1).remove(')').trimmed());
    };
    useSuffixOf(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useSuffixOf);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

bool confirm(QWidget& parent, const QString& title, const QString& question, const QString& verb)
{
    QMessageBox box(QMessageBox::Warning, title, question, QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* yes = box.addButton(verb, QMessageBox::DestructiveRole);
    box.setDefaultButton(QMessageBox::Cancel);
    box.exec();
    return box.clickedButton() == yes;
}

} // namespace histolens
