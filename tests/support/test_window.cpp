#include "tests/support/test_window.h"

#include "ui/look/theme.h"

#include <QMetaProperty>
#include <QtWidgets>

namespace histolens::test {

void useScratchHome()
{
    useScratchFolders();
    QCoreApplication::setOrganizationName("histolens");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratch("home"));
    QSettings().clear();
    applyTheme(Theme::Light);
}

void clickButton(QWidget& dialog, const QString& text)
{
    const QList<QPushButton*> buttons = dialog.findChildren<QPushButton*>();
    const auto found = std::ranges::find(buttons, text, [](const QPushButton* one) { return one->text().remove('&'); });
    QVERIFY2(found != buttons.end(), qPrintable(text));
    QTest::mouseClick(*found, Qt::LeftButton);
}

void fill(QWidget& dialog, const QString& label, const QVariant& value)
{
    auto* field = dialog.findChild<QWidget*>(label);
    QVERIFY2(field != nullptr && field->metaObject()->userProperty().write(field, value), qPrintable(label));
    // A combo box ignores a text that it does not offer.
    QCOMPARE(field->metaObject()->userProperty().read(field), value);
}

void chooseFile(QWidget& dialog, const QString& path)
{
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    dynamic_cast<QDialog&>(dialog).accept();
}

bool waitUntil(const std::function<bool()>& condition)
{
    return QTest::qWaitFor(condition, std::chrono::seconds(60));
}

TestWindow::TestWindow(const QString& workspace, Model model, QSize size)
    : session(std::move(model), Workspace(scratch(workspace)))
{
    window.resize(size);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) {
        throw Error("the window did not become active");
    }
}

QString TestWindow::notices() const
{
    QStringList texts;
    for (const QFrame* notice : window.findChildren<QFrame*>("notice")) {
        texts.append(notice->accessibleName());
    }
    return texts.join('\n');
}

bool TestWindow::open(const QString& path)
{
    const QSignalSpy opened(&bench().opener, &SlideOpener::opened);
    bench().opener.open({path});
    return waitUntil([&] { return !opened.isEmpty() && document().scan().state() != SlideScan::State::Preparing; }) &&
           settle();
}

bool TestWindow::scan()
{
    QTest::mouseClick(&find("scanButton"), Qt::LeftButton);
    return waitForResult();
}

bool TestWindow::waitFor(SlideScan::State state)
{
    return waitUntil([&] { return view().document() != nullptr && document().scan().state() == state; });
}

bool TestWindow::waitForResult()
{
    return waitUntil([&] { return view().document() != nullptr && document().scan().hasResult(); }) && settle();
}

bool TestWindow::settle()
{
    return waitUntil([&] { return view().camera() == view().navigator().target() && view().isSharp(); });
}

void TestWindow::press(const QString& keys)
{
    for (const QString& key : keys.split(", ")) {
        QTest::keySequence(window.windowHandle(), QKeySequence(key));
    }
}

void TestWindow::drag(const QList<QPoint>& path, Qt::MouseButton button, Qt::KeyboardModifiers modifiers)
{
    QWindow* handle = window.windowHandle();
    QTest::mousePress(handle, button, modifiers, view().mapTo(&window, path.first()));
    for (const QPoint& point : path) {
        QTest::mouseMove(handle, view().mapTo(&window, point));
    }
    QTest::mouseRelease(handle, button, modifiers, view().mapTo(&window, path.last()));
}

void TestWindow::doubleClick(QPoint at)
{
    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, view().mapTo(&window, at));
}

ShapeList TestWindow::shapes()
{
    static_cast<void>(waitUntil([&] { return !document().shapes().isBusy(); }));
    return document().shapes().shapes().existing();
}

void TestWindow::wheel(QPointF at, int notches, Qt::KeyboardModifiers modifiers)
{
    QTest::wheelEvent(window.windowHandle(), view().mapTo(&window, at), {0, 120 * notches}, {}, modifiers);
}

void TestWindow::answer(const QString& command, const std::function<void(QWidget&)>& answer)
{
    answerAfter([&] { bench().commands.action(command)->trigger(); }, answer);
}

void TestWindow::answerKeys(const QString& keys, const std::function<void(QWidget&)>& answer)
{
    answerAfter([&] { press(keys); }, answer);
}

void TestWindow::answerAfter(const std::function<void()>& action, const std::function<void(QWidget&)>& answer)
{
    bool isAnswered = false;
    QTimer poll;
    poll.callOnTimeout([&] {
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            poll.stop();
            answer(*dialog);
            isAnswered = true;
        }
    });
    poll.start(10);
    action();
    QVERIFY(waitUntil([&] { return isAnswered; }));
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
}

} // namespace histolens::test
