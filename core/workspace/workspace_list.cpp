#include "core/workspace/workspace_list.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace histolens {
namespace {

constexpr int maxNameLength = 100;

QDir workspacesFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/histolens/workspaces";
}

/// Outside the database, so that a damaged or locked workspace can still be listed.
QString namePath(const Workspace& workspace)
{
    return workspace.folder() + "/name.txt";
}

} // namespace

Workspace defaultWorkspace()
{
    return Workspace(workspacesFolder().filePath("Default"));
}

std::vector<Workspace> namedWorkspaces()
{
    std::vector<Workspace> workspaces;
    for (const QFileInfo& folder : workspacesFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        workspaces.emplace_back(folder.filePath());
    }
    std::ranges::sort(workspaces, {}, [](const Workspace& workspace) { return nameOf(workspace).toCaseFolded(); });
    return workspaces;
}

QString nameOf(const Workspace& workspace)
{
    QFile file(namePath(workspace));
    const QString name = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(qint64{4} * maxNameLength)) : "";
    return name.isEmpty() ? QDir(workspace.folder()).dirName() : name;
}

Workspace createWorkspace(const QString& name)
{
    Workspace workspace(workspacesFolder().filePath(QUuid::createUuid().toString(QUuid::Id128).left(12)));
    renameWorkspace(workspace, name);
    return workspace;
}

void renameWorkspace(const Workspace& workspace, const QString& name)
{
    const QString tidy = name.simplified();
    if (tidy.isEmpty() || tidy.size() > maxNameLength) {
        throw Error(QString("A workspace needs a name of 1 to %1 characters.").arg(maxNameLength));
    }
    for (const Workspace& other : namedWorkspaces()) {
        if (other.folder() != workspace.folder() && nameOf(other).compare(tidy, Qt::CaseInsensitive) == 0) {
            throw Error("There is already a workspace named “" + tidy + "”.");
        }
    }
    writeFile(namePath(workspace), tidy.toUtf8());
}

} // namespace histolens
