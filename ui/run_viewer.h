#pragma once

#include "core/model/model.h"
#include "core/workspace/workspace.h"
#include <QStringList>
#include <optional>

namespace histolens {

struct ViewerOptions {
    QStringList slides; ///< or folders
    bool demo = false;
    QString workspace; ///< a folder; empty for the one used last
    QString model;     ///< empty for the bundled detector
    ModelSettings modelSettings;
    std::optional<double> mpp;
};

/// The workspace in the given folder, or if that is empty the one that the viewer used last.
Workspace chooseWorkspace(const QString& given);

bool hasDisplay();

/// Shows the window until it is closed. Throws Error if there is no display, or a slide or the model is unusable.
void runViewer(const ViewerOptions& options);

} // namespace histolens
