#include "core/annotation/annotation_file.h"
#include "core/base/files.h"
#include "core/roi/roi_folder.h"
#include "tests/support/shapes.h"
#include "tests/support/test_window.h"

#include <iostream>

using namespace histolens;
using namespace histolens::test;

namespace {

QString markedSlide()
{
    Pixels image = tissueOnGlass({1600, 1200}, {200, 200, 1000, 800});
    addMarker(image, {600, 600}, 60);
    return writeSlide("kept.tif", image);
}

void draw(TestWindow& ui, int x = 200)
{
    ui.press("R");
    ui.drag({{x, 200}, {x + 60, 260}});
}

/// Draws until it is killed, and prints the number of shapes whenever the window shows another.
int drawForEver(const QString& workspace, const QString& slide)
{
    useScratchHome();
    Session session(loadModel(), Workspace(workspace));
    MainWindow window(session);
    Workbench& bench = window.bench();
    window.show();
    bench.opener.open({slide});
    QObject::connect(&bench.views, &ViewGrid::changed, [&, shown = qsizetype{-1}] mutable {
        if (bench.hasSlide() && !bench.views.document()->shapes().isBusy() &&
            std::exchange(shown, bench.views.document()->shapes().picture().count()) !=
                bench.views.document()->shapes().picture().count()) {
            std::cout << shown << '\n' << std::flush;
            QTimer::singleShot(0, [&] {
                bench.views.setTool(ToolKind::Box);
                QTest::mouseClick(&bench.views.active(), Qt::LeftButton);
            });
        }
    });
    return QApplication::exec();
}

class KeepingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void aHundredKillsLoseNoFinishedEdit()
    {
        const QString slide = markedSlide();
        const Workspace workspace(scratch("killed"));
        std::mt19937 random(QTest::currentTestFunction()[0]);
        qsizetype stored = 0;
        // A slow machine draws less between two kills, so it gets more of them.
        for (int kill = 0; kill < 100 || (stored <= 100 && kill < 300); ++kill) {
            QProcess editor;
            editor.setEnvironment(QProcess::systemEnvironment() << "TMPDIR=" + scratch(""));
            editor.start(QCoreApplication::applicationFilePath(), {"--draw", workspace.folder(), slide});
            QVERIFY(editor.waitForReadyRead());
            QThread::usleep(random() % 60'000);
            editor.kill();
            editor.waitForFinished();
            const qsizetype shown = editor.readAll().trimmed().split('\n').last().toLongLong();
            workspace.prepare();
            stored = std::ssize(storedShapes(workspace, workspace.slides().at(0).key).existing());
            QVERIFY2(stored == shown || stored == shown + 1,
                     qPrintable(QString("%1 shown, %2 stored").arg(shown).arg(stored)));
        }
        QCOMPARE_GT(stored, 100);
    }

    static void restoresAnEarlierVersionAfterARestart()
    {
        {
            TestWindow ui("versions");
            QVERIFY(ui.open(markedSlide()));
            draw(ui);
            draw(ui, 300);
            ui.shapes();
            ui.press("Ctrl+A, Del");
        }
        TestWindow ui("versions");
        QVERIFY(ui.open(scratch("kept.tif")));
        QVERIFY(ui.shapes().empty());
        ui.answer("versions", [](QWidget& dialog) {
            QTest::keyClick(dialog.focusWidget(), Qt::Key_Down);
            clickButton(dialog, "Restore");
        });
        QTRY_COMPARE(ui.shapes().size(), 2U);
    }

    static void editsThatCannotBeStoredAreReportedAndCanBeExported()
    {
        writeFile(scratch("a file"), "in the way");
        TestWindow ui("a file/workspace");
        QVERIFY(ui.open(markedSlide()));
        draw(ui);
        QTRY_VERIFY(ui.notices().contains("are not being stored"));
        ui.answer("quit", [](QWidget& dialog) { clickButton(dialog, "Cancel"); });
        QVERIFY(ui.window.isVisible());
        ui.answer("exportAnnotations", [](QWidget& dialog) { chooseFile(dialog, scratch("rescued")); });
        ui.shapes();
        QCOMPARE(readAnnotations(scratch("rescued.geojson"), {}).shapes.size(), 1U);

        QFile::remove(scratch("a file"));
        QTRY_VERIFY_WITH_TIMEOUT(ui.document().shapes().isSaved(), 20000);
        QCOMPARE(storedShapes(ui.session.workspace(), ui.document().key()).existing().size(), 1U);
    }

    static void aFileBesideTheSlideIsOfferedAndImportsInOneStep()
    {
        const QString slide = writeSlide("beside.tif", tissueOnGlass({1600, 1200}, {0, 0, 500, 500}));
        writeAnnotations(scratch("beside.xml"),
                         {shared({.geometry = rectangle(900, 900, 99, 99), .className = "Fat"}),
                          shared({.geometry = rectangle(1200, 900, 99, 99)})},
                         {}, {});
        TestWindow ui("beside");
        QVERIFY(ui.open(slide));
        QTRY_VERIFY(ui.notices().contains("beside.xml"));
        clickButton(ui.window, "Import Annotations");
        QCOMPARE(ui.shapes().size(), 2U);
        VERIFY_CONTAINS(ui.notices(), "tissue");
        QVERIFY(ui.session.classes().list().find("Fat") != nullptr);
        ui.press("Ctrl+Z");
        QVERIFY(ui.shapes().empty());

        writeFile(scratch("bad.geojson"), "[\n{");
        ui.answer("importAnnotations", [](QWidget& dialog) { chooseFile(dialog, scratch("bad.geojson")); });
        QVERIFY(ui.shapes().empty());
        VERIFY_CONTAINS(ui.notices(), "bad.geojson, line 2");
    }

    static void heatmapShapesAreExportedOnlyOnceAccepted()
    {
        TestWindow ui("model-made");
        QVERIFY(ui.open(markedSlide()));
        QVERIFY(ui.scan());
        ui.bench().commands.action("heatmapShapes")->trigger();
        QVERIFY(ui.shapes().at(0)->isModelMade && ui.shapes().at(0)->geometry.contains({.x = 600, .y = 600}));
        const auto previewIn = [](QWidget& dialog) { return dialog.findChild<QLabel*>("preview")->text(); };
        ui.answer("exportRois", [&](QWidget& dialog) {
            const auto leave = qScopeGuard([&] { dialog.close(); });
            QTRY_VERIFY(previewIn(dialog).contains("accept"));
        });
        ui.press("Ctrl+Return");
        ui.answer("exportRois", [&](QWidget& dialog) {
            const auto leave = qScopeGuard([&] { dialog.close(); });
            dialog.findChild<QLineEdit*>("folder")->setText(scratch("rois"));
            QTRY_VERIFY(previewIn(dialog).startsWith("1 image, about"));
            clickButton(dialog, "Export");
        });
        QTRY_VERIFY(ui.notices().contains("Wrote 1 image"));
        QCOMPARE(RoiFolder(scratch("rois")).rows().at(0).className, "Tumor");
    }

    static void aHandOverReachesTheSameSlideUnderAnotherName()
    {
        makeFolder(scratch("parcel"));
        {
            TestWindow ui("sender");
            QVERIFY(ui.open(markedSlide()));
            draw(ui);
            ui.answer("exportHandOver", [](QWidget& dialog) {
                QTimer::singleShot(300, [] { chooseFile(*QApplication::activeModalWidget(), scratch("parcel")); });
                clickButton(dialog, "Export…");
            });
            QTRY_VERIFY(ui.notices().contains("Wrote 1 shape on 1 slide"));
        }
        copyFile(scratch("kept.tif"), scratch("renamed.tif"));
        TestWindow ui("receiver");
        QVERIFY(ui.open(scratch("renamed.tif")));
        ui.answer("importHandOver", [](QWidget& dialog) { chooseFile(dialog, scratch("parcel")); });
        QTRY_COMPARE(ui.shapes().size(), 1U);
    }

    static void shapesFollowARenamedClass()
    {
        TestWindow ui("renaming");
        QVERIFY(ui.open(markedSlide()));
        draw(ui);
        ui.answer("editClass", [](QWidget& dialog) { QTest::keyClicks(dialog.focusWidget(), "Tumor bed\r"); });
        QTRY_COMPARE(ui.shapes().at(0)->className, "Tumor bed");
        QTRY_VERIFY(ui.session.classes().list().find("Tumor") == nullptr);
        QCOMPARE(ui.session.classes().list().find("Tumor bed")->key, 1);
    }
};

} // namespace

int main(int argc, char** argv)
try {
    const QApplication application(argc, argv);
    if (const QStringList arguments = QApplication::arguments(); arguments.value(1) == "--draw") {
        return drawForEver(arguments.value(2), arguments.value(3));
    }
    KeepingTest test;
    return QTest::qExec(&test, argc, argv);
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

#include "keeping_test.moc"
