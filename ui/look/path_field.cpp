#include "ui/look/path_field.h"

#include <QAction>
#include <QFileDialog>
#include <QStyle>

namespace histolens {

PathField::PathField(const QString& placeholder, const QString& fileFilter)
{
    setPlaceholderText(placeholder);
    setMinimumWidth(20 * fontMetrics().height());
    const auto addButton = [this](QStyle::StandardPixmap icon, const QString& tip,
                                  const std::function<QString()>& choose) {
        QAction* action = addAction(style()->standardIcon(icon), TrailingPosition);
        action->setToolTip(tip);
        connect(action, &QAction::triggered, this, [this, choose] {
            if (const QString chosen = choose(); !chosen.isEmpty()) {
                setText(chosen);
            }
        });
    };
    addButton(QStyle::SP_DirIcon, "Choose a folder",
              [this] { return QFileDialog::getExistingDirectory(this, {}, path()); });
    if (!fileFilter.isEmpty()) {
        addButton(QStyle::SP_FileIcon, "Choose a file", [this, fileFilter] {
            return QFileDialog::getOpenFileName(this, {}, path(), fileFilter + ";;All files (*)");
        });
    }
}

QString PathField::path() const
{
    const QString typed = text().trimmed().remove('"');
    return typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
}

} // namespace histolens
