#pragma once

#include "ui/commands/commands.h"
#include "ui/viewer/slide_opener.h"

#include <QMainWindow>

namespace histolens {

/// The parts of a window that its menus and panels work on.
struct Workbench {
    QMainWindow& window;
    Session& session;
    ViewSettings& settings;
    ViewGrid& views;
    SlideOpener& opener;
    Commands& commands;
    std::function<bool()> hasSlide = [&views = views] { return views.document() != nullptr; };
};

} // namespace histolens
