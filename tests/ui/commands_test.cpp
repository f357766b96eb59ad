#include "tests/support/test_window.h"

#include <QtWidgets>

using namespace histolens;
using namespace histolens::test;

namespace {

class CommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void noTwoCommandsShareAKeyOrAName()
    {
        TestWindow ui("keys");
        QSet<QKeySequence> keys;
        for (const QAction* action : ui.bench().commands.actions()) {
            QVERIFY2(action->shortcut().isEmpty() || !keys.contains(action->shortcut()), qPrintable(action->text()));
            keys.insert(action->shortcut());
            QCOMPARE(ui.bench().commands.action(action->objectName()), action);
        }
    }

    static void theListFindsAndRunsACommand()
    {
        TestWindow ui("list");
        ui.answer("commands", [](QWidget& dialog) { QTest::keyClicks(dialog.focusWidget(), "theme DARK\r"); });
        QTRY_VERIFY(ui.window.palette().window().color().lightness() < 80);
    }

    static void aChangedKeyAndAMovedPanelAreRemembered()
    {
        {
            TestWindow ui("remap");
            ui.answer("commands", [](QWidget& dialog) {
                QTest::keyClicks(dialog.focusWidget(), "show heatmap");
                QTest::keyClick(dialog.findChild<QKeySequenceEdit*>(), Qt::Key_D);
                dialog.close();
            });
            ui.window.addDockWidget(Qt::BottomDockWidgetArea, &ui.find<QDockWidget>("Jobs"));
            ui.window.close();
        }
        TestWindow ui("remap");
        ui.press("D");
        QVERIFY(!ui.bench().settings.layer(layers::heatmap).isVisible);
        QVERIFY(ui.bench().settings.layer(layers::points).isVisible);
        QCOMPARE(ui.window.dockWidgetArea(&ui.find<QDockWidget>("Jobs")), Qt::BottomDockWidgetArea);
    }

    static void copiesTheViewWithItsScaleBar()
    {
        TestWindow ui("copy");
        QVERIFY(ui.open(writeSlide("white.tif", Pixels(2000, 2000, rgb(255, 255, 255)), 0.5)));
        ui.press("Ctrl+5");
        QVERIFY(ui.settle());
        ui.press("Ctrl+C");
        const QImage copied = QGuiApplication::clipboard()->image();
        QCOMPARE(copied.size(), ui.view().size());
        // 50 µm is 100 pixels here: the only run of white on the dark plate.
        int white = 0;
        for (int x = 12; x < 124; ++x) {
            white += static_cast<int>(copied.pixelColor(x, copied.height() - 19) == Qt::white);
        }
        QCOMPARE(white, 100);
    }

    static void fitsASmallScreen()
    {
        TestWindow ui("small", loadModel());
        QVERIFY(ui.open(writeSlide(QString(200, 'n') + ".tif", texture({600, 600}), 0)));
        ui.press("Alt+4");
        QVERIFY(ui.settle());
        QCOMPARE_LE(ui.window.minimumSizeHint().width(), 1350);
        QCOMPARE_LE(ui.window.minimumSizeHint().height(), 700);
        QCOMPARE_LE(ui.find("Tool Bar").sizeHint().width(), 1350);
    }
};

} // namespace

QTEST_MAIN(CommandsTest)
#include "commands_test.moc"
