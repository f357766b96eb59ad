#include "ui/commands/command_list.h"

#include "ui/look/widgets.h"

#include <QtWidgets>

namespace histolens {

CommandList::CommandList(Commands& commands, QWidget* parent)
    : QDialog(parent), m_commands(commands), m_search(new QLineEdit), m_list(new QTreeWidget),
      m_key(new QKeySequenceEdit), m_message(dimLabel())
{
    setWindowTitle("Commands and Keys");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(580, 480);
    m_search->setPlaceholderText("Type to search, and press Enter to run");
    m_list->setHeaderLabels({"Command", "Menu", "Key"});
    m_list->setRootIsDecorated(false);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (const QAction* action : commands.actions()) {
        auto* item = new QTreeWidgetItem(m_list, {plainName(*action), action->data().toString()});
        // It stays selectable, so that its key can be changed.
        item->setForeground(0, action->isEnabled() ? palette().text() : palette().placeholderText());
    }
    m_key->setMaximumSequenceLength(1);
    m_key->setClearButtonEnabled(true);
    auto* keyLabel = new QLabel("&Key:");
    keyLabel->setBuddy(m_key);
    auto* reset = new QPushButton("&Reset All Keys");
    reset->setAutoDefault(false);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_search);
    layout->addWidget(m_list);
    layout->addLayout(row({keyLabel, m_key, reset}));
    layout->addWidget(m_message);

    connect(m_search, &QLineEdit::textChanged, this, &CommandList::filter);
    connect(m_search, &QLineEdit::returnPressed, this, &CommandList::runCurrent);
    connect(m_list, &QTreeWidget::itemActivated, this, &CommandList::runCurrent);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &CommandList::showKeys);
    connect(m_key, &QKeySequenceEdit::keySequenceChanged, this, &CommandList::changeKey);
    connect(reset, &QPushButton::clicked, this, [this] {
        m_commands.resetKeys();
        showKeys();
    });
    filter();
}

QAction* CommandList::current() const
{
    return m_commands.actions().value(m_list->indexOfTopLevelItem(m_list->currentItem()));
}

void CommandList::keyPressEvent(QKeyEvent* event)
{
    if (m_search->hasFocus() && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        QCoreApplication::sendEvent(m_list, event);
    } else {
        QDialog::keyPressEvent(event);
    }
}

void CommandList::filter()
{
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    QTreeWidgetItem* first = nullptr;
    for (QTreeWidgetItemIterator item(m_list); *item != nullptr; ++item) {
        const QString text = (*item)->text(0) + ' ' + (*item)->text(1);
        const bool matches =
            std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        (*item)->setHidden(!matches);
        first = first == nullptr && matches ? *item : first;
    }
    m_list->setCurrentItem(first);
}

void CommandList::showKeys()
{
    const QList<QAction*> actions = m_commands.actions();
    for (int index = 0; index < actions.size(); ++index) {
        m_list->topLevelItem(index)->setText(2, actions[index]->shortcut().toString(QKeySequence::NativeText));
    }
    const QSignalBlocker quiet(m_key);
    m_key->setEnabled(current() != nullptr);
    m_key->setKeySequence(current() != nullptr ? current()->shortcut() : QKeySequence());
    m_message->setText("To change the selected command's key, click the field and press the new one.");
}

void CommandList::changeKey()
{
    const QAction* loser = m_commands.setKey(current(), m_key->keySequence());
    showKeys();
    if (loser != nullptr) {
        m_message->setText("“" + plainName(*loser) + "” had this key, and now has none.");
    }
}

void CommandList::runCurrent()
{
    if (QAction* action = current(); action != nullptr && action->isEnabled()) {
        accept();
        QTimer::singleShot(0, action, &QAction::trigger);
    }
}

} // namespace histolens
