#pragma once

#include "tests/support/fixtures.h"
#include "ui/main_window.h"

namespace histolens::test {

/// Keeps settings, named workspaces and the demo slide in the scratch folder, and starts with no settings.
void useScratchHome();

/// The real window, shown and active, on a workspace in the scratch folder.
class TestWindow {
public:
    explicit TestWindow(const QString& workspace, Model model = loadModel(markerModelPath()), QSize size = {1300, 720});

    Session session;
    MainWindow window{session};

    Workbench& bench() { return window.bench(); }
    SlideView& view() { return bench().views.active(); }
    SlideDocument& document() { return *view().document(); }
    const Findings& findings() { return document().scan().analysis().findings; }
    template <typename Widget = QWidget>
    Widget& find(const QString& name)
    {
        return *window.findChild<Widget*>(name);
    }
    /// Once the edits in hand are done.
    ShapeList shapes();
    /// The texts of the notices that are shown.
    QString notices() const;

    // These return false if they time out.
    [[nodiscard]] bool open(const QString& path);
    /// Clicks the scan button, and waits for the result.
    [[nodiscard]] bool scan();
    [[nodiscard]] bool waitFor(SlideScan::State state);
    [[nodiscard]] bool waitForResult();
    /// Until the camera is at rest and the view is sharp.
    [[nodiscard]] bool settle();

    /// Sends a key such as "Ctrl+0" through the window system, so that shortcuts see it.
    void press(const QString& keys);
    void drag(const QList<QPoint>& path, Qt::MouseButton button = Qt::LeftButton, Qt::KeyboardModifiers modifiers = {});
    void click(QPoint at, Qt::KeyboardModifiers modifiers = {}) { drag({at}, Qt::LeftButton, modifiers); }
    void doubleClick(QPoint at);
    void wheel(QPointF at, int notches, Qt::KeyboardModifiers modifiers = {});
    /// Runs a command that opens a dialog, and lets `answer` deal with that.
    void answer(const QString& command, const std::function<void(QWidget&)>& answer);
    /// The same by a key.
    void answerKeys(const QString& keys, const std::function<void(QWidget&)>& answer);

    /// The same for anything else, and for a dialog that a job is about to open.
    void answerAfter(const std::function<void()>& action, const std::function<void(QWidget&)>& answer);
    QPointF onScreen(Level0Point point) { return view().camera().toScreen(view().size()).map(toQt(point)); }
};

/// Clicks the button of a dialog that has this text, but for any "&".
void clickButton(QWidget& dialog, const QString& text);
/// Sets the field of a form that has this label.
void fill(QWidget& dialog, const QString& label, const QVariant& value);
/// Types a path into a file dialog, and accepts it.
void chooseFile(QWidget& dialog, const QString& path);

[[nodiscard]] bool waitUntil(const std::function<bool()>& condition);

} // namespace histolens::test
