#pragma once

#include <QAction>

class QMenu;

namespace histolens {

struct Command {
    QString id; ///< under which the user's key is stored
    QString text;
    QKeySequence key;
    QString icon;
    std::function<void()> run;
    std::function<bool()> isEnabled; ///< always, if empty
    std::function<bool()> isOn;      ///< empty unless the command is a switch
};

/// Everything that the user can ask of a window, with its keys.
class Commands : public QObject {
    Q_OBJECT

public:
    explicit Commands(QWidget& window) : m_window(window) {}

    QAction* add(QMenu& menu, Command command);
    QAction* action(const QString& id) const;
    QList<QAction*> actions() const;
    /// Asks each command whether it is enabled and on.
    void refresh();

    /// Returns the command that lost this key, if any.
    QAction* setKey(QAction* action, const QKeySequence& key);
    void resetKeys();

private:
    struct Entry {
        Command command;
        QAction* action = nullptr;
    };

    QWidget& m_window;
    std::vector<Entry> m_entries;
};

/// Without the marks for menus.
QString plainName(const QAction& action);

} // namespace histolens
