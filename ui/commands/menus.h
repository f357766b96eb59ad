#pragma once

#include "ui/workbench.h"

// Each adds a menu with its commands to the window.
namespace histolens {

void addFileMenu(Workbench& bench);
void addEditMenu(Workbench& bench);
void addViewMenu(Workbench& bench);
void addToolsMenu(Workbench& bench);
void addAnnotateMenu(Workbench& bench);
void addScanMenu(Workbench& bench);
void addReviewMenu(Workbench& bench);
void addCaseMenu(Workbench& bench);
void addResearchMenu(Workbench& bench);
void addOverlaysMenu(Workbench& bench);
void addWorkspaceMenu(Workbench& bench);
void addHelpMenu(Workbench& bench);

// Each adds commands to another's menu.
void addAnnotationFileCommands(Workbench& bench, QMenu& menu);
void addHandOverCommands(Workbench& bench, QMenu& menu);

/// Opens the slide of a case that has this key.
void openForReview(Workbench& bench, const QString& key);
/// The text of the command that scans with this model.
QString scanTitle(const Model& model);
/// Where file dialogs start.
QString currentFolder(const Workbench& bench);
void importInto(Workbench& bench, const QPointer<SlideDocument>& document, const QStringList& paths);
/// Stores the edits in hand. Any that cannot be stored must be exported or given up, or else this is false.
bool mayLeaveWork(Workbench& bench);

/// Asks first, because the user's work goes too.
void removeSlide(Workbench& bench, const QString& key, const QString& name);

} // namespace histolens
