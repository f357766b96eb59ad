#pragma once

#include <QStringList>
#include <optional>

namespace histolens {

struct ViewerOptions {
    QStringList slides; ///< or folders
    bool demo = false;
    QString workspace; ///< a folder; empty for the one used last
    QString model;     ///< empty for the bundled detector
    std::optional<double> mpp;
};

bool hasDisplay();

/// Shows the window until it is closed. Throws Error if there is no display, or a slide or the model is unusable.
void runViewer(const ViewerOptions& options);

} // namespace histolens
