#include "ui/run_viewer.h"

#include "core/base/files.h"
#include "core/slide/open_source.h"
#include "core/workspace/workspace_list.h"
#include "ui/look/theme.h"
#include "ui/main_window.h"
#include "ui/session/preferences.h"

#include <QApplication>
#include <QDir>

namespace histolens {
Workspace chooseWorkspace(const QString& given)
{
    if (!given.isEmpty()) {
        return Workspace(given);
    }
    const QString last = preferences::lastWorkspace.get();
    return !last.isEmpty() && QDir(last).exists() ? Workspace(last) : defaultWorkspace();
}

bool hasDisplay()
{
#ifdef Q_OS_LINUX
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); }) ||
           qgetenv("QT_QPA_PLATFORM").startsWith("vnc");
#else
    return true;
#endif
}

void runViewer(const ViewerOptions& options)
{
    // Whoever typed the path is looking at the terminal, and a script needs the exit status.
    if (const QStringList slides = expandFolders(options.slides, slideSuffixes());
        slides == options.slides && slides.size() == 1) {
        openSource(slides.first());
    }
    Model model = loadModel(options.model, options.modelSettings);
    if (!hasDisplay()) {
        throw Error("there is no display to show the viewer on; `histolens detect SLIDE --out DIR` needs none");
    }

    int argc = 1;
    std::string name = "histolens";
    std::array<char*, 2> argv{name.data(), nullptr};
    const QApplication application(argc, argv.data());

    applyTheme(static_cast<Theme>(preferences::theme.get()));

    Session session(std::move(model), chooseWorkspace(options.workspace));
    MainWindow window(session);
    if (options.demo) {
        window.bench().opener.openDemo();
    } else {
        window.bench().opener.open(options.slides, options.mpp);
    }
    if (options.demo || !options.slides.isEmpty()) {
        window.expectSlide();
    }
    window.show();
    QApplication::exec();
}

} // namespace histolens
