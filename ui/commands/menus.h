#pragma once

#include "ui/workbench.h"

// Each adds a menu with its commands to the window.
namespace histolens {

void addFileMenu(Workbench& bench);
void addViewMenu(Workbench& bench);
void addToolsMenu(Workbench& bench);
void addScanMenu(Workbench& bench);
void addOverlaysMenu(Workbench& bench);
void addWorkspaceMenu(Workbench& bench);
void addHelpMenu(Workbench& bench);

/// Asks first, because the user's work goes too.
void removeSlide(Workbench& bench, const QString& key, const QString& name);

} // namespace histolens
