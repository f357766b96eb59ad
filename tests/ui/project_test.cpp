#include "core/base/files.h"
#include "tests/support/test_window.h"
#include "ui/panels/slide_list.h"

#include <QtWidgets>

using namespace histolens;
using namespace histolens::test;

namespace {

QString slideNamed(const QString& name, int seed = 0, const QByteArray& description = {})
{
    Pixels image = tissueOnGlass({1600, 1200}, {200, 200, 1000, 800}, seed);
    addMarker(image, {600, 600}, 40);
    return writeSlide(name, image, 1, description);
}

AreaEdit someEdit()
{
    return {.outline = {{.x = 900, .y = 300}, {.x = 1100, .y = 300}, {.x = 1000, .y = 500}}};
}

QStringList listed(TestWindow& ui, int role)
{
    const SlideListModel& slides = ui.find<SlideList>("slideList").slides();
    QStringList texts;
    for (int row = 0; row < slides.rowCount(); ++row) {
        texts.append(slides.index(row).data(role).toString());
    }
    return texts;
}

void acceptNotice(TestWindow& ui)
{
    QTest::mouseClick(ui.find("banner").findChild<QPushButton*>(), Qt::LeftButton);
}

class ProjectTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void aMovedSlideReopensAsItWasLeft()
    {
        Camera camera;
        {
            TestWindow ui("reopen");
            QVERIFY(ui.open(slideNamed("before.tif")));
            ui.document().setCalibration(Mpp::square(0.9));
            ui.document().addEdit(someEdit());
            QVERIFY(ui.scan());
            ui.press("+, ], Shift+H, Left");
            QVERIFY(ui.settle());
            camera = ui.view().camera();
        }
        makeFolder(scratch("archive"));
        QVERIFY(QFile::rename(scratch("before.tif"), scratch("archive/after.tif")));
        TestWindow ui("reopen");
        QTRY_COMPARE(listed(ui, SlideListModel::StateRole), QStringList{"Moved or deleted"});
        QVERIFY(ui.open(scratch("archive/after.tif")));
        QVERIFY(ui.view().camera() == camera);
        QVERIFY(ui.document().info().mpp == Mpp::square(0.9));
        QVERIFY(ui.document().record().edits == std::vector{someEdit()});
        QCOMPARE(ui.document().scan().state(), SlideScan::State::Complete);
        QCOMPARE(ui.findings().candidates.size(), 1U);
        QTRY_COMPARE(listed(ui, Qt::DisplayRole), QStringList{"after.tif"});
    }

    static void aDroppedFolderIsListedWithScanStates()
    {
        slideNamed("folder/a.tif", 1);
        slideNamed("folder/b <i>.tif", 2);
        writeFile(scratch("folder/c.svs"), "no slide");
        TestWindow ui("folder-workspace");
        const QAbstractItemModelTester tester(&ui.find<SlideList>("slideList").slides());
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(scratch("folder"))});
        QDragEnterEvent enter(QPointF(600, 300), Qt::CopyAction, &dropped, {}, {});
        QDropEvent drop({600, 300}, Qt::CopyAction, &dropped, {}, {});
        QApplication::sendEvent(ui.window.windowHandle(), &enter);
        QApplication::sendEvent(ui.window.windowHandle(), &drop);
        QVERIFY(ui.waitFor(SlideScan::State::NotStarted));
        QVERIFY(ui.scan());
        QTRY_COMPARE(listed(ui, SlideListModel::StateRole),
                     (QStringList{"1 candidate", "Not scanned", "Cannot be opened"}));
        ui.press("Shift+A, Down, Return");
        QTRY_COMPARE(ui.document().name(), "b <i>.tif");
        ui.press("Shift+A, Down, Return");
        QTRY_VERIFY(ui.notices().contains("c.svs: the format is not recognised"));
        QCOMPARE(ui.document().name(), "b <i>.tif");
    }

    static void identifyingDetailsShowOnlyOnRequestAndForOneSlide()
    {
        TestWindow ui("private");
        QVERIFY(ui.open(slideNamed("Meier.tif", 1, "born 1950")));
        const auto shown = [&] { return ui.find<QTextBrowser>("properties").toPlainText(); };
        VERIFY_CONTAINS(shown(), "1600 × 1200");
        QVERIFY(!shown().contains("1950") && !shown().contains("Meier"));
        ui.find<QCheckBox>("reveal").click();
        QTRY_VERIFY(shown().contains("born 1950") && shown().contains("Meier"));
        QVERIFY(ui.open(slideNamed("Schulz.tif", 2, "born 1960")));
        QVERIFY(!shown().contains("born") && !shown().contains("Schulz"));
    }

    static void workspacesAreApart()
    {
        TestWindow ui("first");
        QVERIFY(ui.open(slideNamed("apart.tif")));
        ui.document().addEdit(someEdit());
        ui.answer("newWorkspace",
                  [](QWidget& dialog) { QTest::keyClicks(dialog.findChild<QLineEdit*>(), "Study B\r"); });
        QCOMPARE(ui.window.windowTitle(), "Study B – Histolens");
        QVERIFY(listed(ui, Qt::DisplayRole).isEmpty());
        QVERIFY(ui.open(scratch("apart.tif")));
        QVERIFY(!ui.document().record().hasWork());
        QVERIFY(Workspace(scratch("first")).slides().at(0).hasWork());
    }

    static void removesASlideWithAllThatWasStored()
    {
        TestWindow ui("remove");
        QVERIFY(ui.open(slideNamed("removed.tif")));
        QVERIFY(ui.scan());
        ui.answer("removeSlide", [](QWidget& dialog) { QTest::keyClick(&dialog, Qt::Key_Escape); });
        QVERIFY(ui.view().document() != nullptr);
        ui.answer("removeSlide", [](QWidget& dialog) { clickButton(dialog, "Remove"); });
        QTRY_VERIFY(listed(ui, Qt::DisplayRole).isEmpty());
        QCOMPARE(ui.session.workspace().results().bytes(), 0);
        QVERIFY(QFile::exists(scratch("removed.tif")));
    }

    static void offersTheWorkOfASlideThatWasChanged()
    {
        TestWindow ui("stripped");
        QVERIFY(ui.open(slideNamed("label.tif", 1, "with a label")));
        ui.document().addEdit(someEdit());
        ui.press("Ctrl+W");
        QVERIFY(ui.open(slideNamed("label.tif", 1)));
        QVERIFY(!ui.document().record().hasWork());
        QTRY_VERIFY(ui.notices().contains("There is work on “label.tif”"));
        acceptNotice(ui);
        QTRY_VERIFY(ui.document().record().edits == std::vector{someEdit()});
    }

    static void restoresADamagedWorkspaceWithTheWorkDoneMeanwhile()
    {
        {
            TestWindow ui("damaged");
            QVERIFY(ui.open(slideNamed("kept.tif")));
            ui.document().setCalibration(Mpp::square(0.8));
        }
        writeFile(scratch("damaged/workspace.sqlite"), QByteArray(5000, 'x'));
        TestWindow ui("damaged");
        QVERIFY(ui.open(scratch("kept.tif")));
        ui.document().addEdit(someEdit());
        ui.session.store().run([](const Workspace&) {}).waitForFinished();
        QTRY_VERIFY(ui.notices().contains("latest backup is from"));
        acceptNotice(ui);
        QTRY_VERIFY(ui.document().info().mpp == Mpp::square(0.8));
        QVERIFY(ui.session.workspace().slides().at(0).edits == std::vector{someEdit()});
    }

    static void anUnwritableWorkspaceIsReportedAndTheSlideStillScans()
    {
        writeFile(scratch("a file"), "in the way");
        TestWindow ui("a file/workspace");
        QVERIFY(ui.open(slideNamed("unsaved.tif")));
        QVERIFY(ui.scan());
        QCOMPARE(ui.findings().candidates.size(), 1U);
        VERIFY_CONTAINS(ui.notices(), "a file/workspace");
        VERIFY_CONTAINS(ui.find<QLabel>("scanDetail").text(), "could not be stored");
    }
};

} // namespace

QTEST_MAIN(ProjectTest)
#include "project_test.moc"
