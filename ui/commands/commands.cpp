#include "ui/commands/commands.h"

#include "ui/look/icons.h"

#include <QMenu>
#include <QSettings>

namespace histolens {
namespace {

void applyKey(QAction& action, const QKeySequence& key)
{
    action.setShortcut(key);
    action.setToolTip(plainName(action) + (key.isEmpty() ? "" : " (" + key.toString(QKeySequence::NativeText) + ')'));
}

} // namespace

QString plainName(const QAction& action)
{
    return action.text().remove('&').remove("…");
}

QAction* Commands::add(QMenu& menu, Command command)
{
    QAction* action = menu.addAction(command.text);
    action->setObjectName(command.id);
    action->setData(menu.title().remove('&'));
    action->setCheckable(command.isOn != nullptr);
    if (!command.icon.isEmpty()) {
        action->setIcon(themedIcon(command.icon));
        action->setIconVisibleInMenu(!action->isCheckable());
    }
    applyKey(*action, QKeySequence(QSettings().value("keys/" + command.id, command.key.toString()).toString()));
    m_window.addAction(action); // so that its key works while the menus are hidden
    connect(action, &QAction::triggered, this, [this, run = command.run] {
        run();
        refresh();
    });
    m_entries.push_back({.command = std::move(command), .action = action});
    return action;
}

QAction* Commands::action(const QString& id) const
{
    return m_window.findChild<QAction*>(id);
}

QList<QAction*> Commands::actions() const
{
    QList<QAction*> all;
    for (const Entry& entry : m_entries) {
        all.append(entry.action);
    }
    return all;
}

void Commands::refresh()
{
    for (const auto& [command, action] : m_entries) {
        action->setEnabled(!command.isEnabled || command.isEnabled());
        action->setChecked(command.isOn && command.isOn());
    }
}

QAction* Commands::setKey(QAction* action, const QKeySequence& key)
{
    QAction* loser = nullptr;
    for (QAction* other : actions()) {
        if (other != action && !key.isEmpty() && other->shortcut() == key) {
            loser = other;
            setKey(other, {});
        }
    }
    applyKey(*action, key);
    QSettings().setValue("keys/" + action->objectName(), key.toString());
    return loser;
}

void Commands::resetKeys()
{
    QSettings().remove("keys");
    for (const auto& [command, action] : m_entries) {
        applyKey(*action, command.key);
    }
}

} // namespace histolens
