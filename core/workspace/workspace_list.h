#pragma once

#include "core/workspace/workspace.h"

// Named workspaces are the folders of one directory under the user's data folder.
namespace histolens {

Workspace defaultWorkspace();

/// Sorted by name.
std::vector<Workspace> namedWorkspaces();

QString nameOf(const Workspace& workspace);

/// Any text will do for a name. Throws Error if it is empty, too long or taken.
Workspace createWorkspace(const QString& name);
void renameWorkspace(const Workspace& workspace, const QString& name);

} // namespace histolens
