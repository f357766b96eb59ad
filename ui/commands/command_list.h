#pragma once

#include "ui/commands/commands.h"

#include <QDialog>

class QKeySequenceEdit;
class QLabel;
class QLineEdit;
class QTreeWidget;

namespace histolens {

/// Finds a command by any words of its name, to run it or to give it another key.
class CommandList : public QDialog {
    Q_OBJECT

public:
    CommandList(Commands& commands, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QAction* current() const;
    void filter();
    void showKeys();
    void changeKey();
    void runCurrent();

    Commands& m_commands;
    QLineEdit* m_search;
    QTreeWidget* m_list;
    QKeySequenceEdit* m_key;
    QLabel* m_message;
};

} // namespace histolens
