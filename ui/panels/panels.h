#pragma once

#include "ui/workbench.h"

class QToolBar;

// Each makes a part of the window, which keeps itself up to date.
namespace histolens {

QWidget* makeWelcomePage(Workbench& bench);
/// The button that starts a scan, with its progress and outcome.
QWidget* makeScanBar(Workbench& bench);
/// The session's notices.
QWidget* makeBanner(Workbench& bench);
QToolBar* makeToolBar(Workbench& bench);
/// The tools, down the side of the views.
QToolBar* makeToolBox(Workbench& bench);
/// Position, magnification and the score under the pointer.
QWidget* makeStatusLine(Workbench& bench);

QWidget* makeSlidesPanel(Workbench& bench);
QWidget* makeAnnotationsPanel(Workbench& bench);
QWidget* makeCasesPanel(Workbench& bench);
QWidget* makeReviewPanel(Workbench& bench);
QWidget* makeModelsPanel(Workbench& bench);
QWidget* makeTrainingPanel(Workbench& bench);
QWidget* makeJobsPanel(Workbench& bench);
QWidget* makeLayersPanel(Workbench& bench);
QWidget* makeDisplayPanel(Workbench& bench);
QWidget* makePropertiesPanel(Workbench& bench);

} // namespace histolens
