#include "core/base/files.h"
#include "tests/support/test_window.h"
#include "ui/session/preferences.h"

#include <QtWidgets>

using namespace histolens;
using namespace histolens::test;

namespace {

using enum SlideScan::State;

QString twoMarkers()
{
    Pixels image = tissueOnGlass({2400, 1400}, {200, 200, 1400, 1000});
    addMarker(image, {600, 600}, 40);
    addMarker(image, {1200, 800}, 14);
    return writeSlide("markers.tif", image);
}

/// Long enough that a test can act while it is scanned.
QString largeSlide()
{
    static const QString path = writeSlide("large.tif", texture({6000, 6000}), 1.55);
    return path;
}

bool startAndWaitForSome(TestWindow& ui)
{
    QTest::mouseClick(&ui.find("scanButton"), Qt::LeftButton);
    const QDir results(ui.session.workspace().results().slideFolder(ui.document().key()));
    return waitUntil([&] { return !findFiles(results.path(), {""}).isEmpty(); }) && ui.document().scan().job() != 0;
}

QList<QPoint> boxAround(TestWindow& ui, Level0Point centre)
{
    const QPoint at = ui.onScreen(centre).toPoint();
    return {at + QPoint(-50, -50), at + QPoint(50, -50), at + QPoint(50, 50), at + QPoint(-50, 50)};
}

class ScanningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void thresholdAndRadiusApplyWithNoNewScan()
    {
        TestWindow ui("threshold");
        QVERIFY(ui.open(twoMarkers()));
        QCOMPARE(ui.document().scan().state(), NotStarted);
        QVERIFY(ui.scan());
        VERIFY_CONTAINS(ui.find<QLabel>("scanStatus").text(), "2 candidates");
        const QSignalSpy jobs(&ui.session.jobs(), &JobQueue::changed);
        const auto type = [&](const char* name, const char* text) {
            auto* box = ui.find(name).findChild<QDoubleSpinBox*>();
            box->selectAll();
            QTest::keyClicks(box, text);
            return ui.waitForResult();
        };
        QVERIFY(type("NMS radius", "1000\r"));
        QCOMPARE(ui.findings().points.size(), 1U);
        QVERIFY(type("Threshold", "0,99\r"));
        VERIFY_CONTAINS(ui.find<QLabel>("scanStatus").text(), "1 candidate ");
        QVERIFY(jobs.isEmpty());
    }

    static void oneKeyHidesEverything()
    {
        TestWindow ui("hidden");
        QVERIFY(ui.open(twoMarkers()));
        const auto middle = [&] {
            return ui.view().picture().copy(0, 100, ui.view().width(), ui.view().height() - 200);
        };
        const QImage bare = middle();
        QVERIFY(ui.scan());
        ui.press("T");
        QCOMPARE_NE(middle(), bare);
        ui.press("H");
        QCOMPARE(middle(), bare);
    }

    static void outlinesLeaveTheCellsVisible()
    {
        TestWindow ui("outlines");
        QVERIFY(ui.open(twoMarkers()));
        const auto atLesion = [&] { return ui.view().picture().pixel(ui.onScreen({.x = 600, .y = 600}).toPoint()); };
        const QRgb bare = atLesion();
        QVERIFY(ui.scan());
        ui.press("D");
        QCOMPARE_NE(atLesion(), bare);
        ui.press("F");
        QCOMPARE(atLesion(), bare);
    }

    static void regionsAreIncludedAndExcluded()
    {
        TestWindow ui("regions");
        QVERIFY(ui.open(twoMarkers()));
        QVERIFY(ui.scan());
        ui.press("-, X");
        QVERIFY(ui.settle());
        ui.drag(boxAround(ui, {.x = 600, .y = 600}));
        QVERIFY(ui.waitForResult());
        QCOMPARE(ui.findings().candidates.size(), 1U);
        ui.press("Ctrl+Z");
        QVERIFY(ui.waitForResult());
        QCOMPARE(ui.findings().candidates.size(), 2U);

        const Level0Point glass{.x = 2000, .y = 700};
        const auto statusThere = [&] {
            QTest::mouseMove(ui.window.windowHandle(), ui.view().mapTo(&ui.window, ui.onScreen(glass).toPoint()));
            return ui.find("statusLine").accessibleName();
        };
        VERIFY_CONTAINS(statusThere(), "Not analysed");
        ui.press("I");
        ui.drag(boxAround(ui, glass));
        QVERIFY(ui.waitForResult());
        VERIFY_CONTAINS(statusThere(), "Score 0.02");
    }

    static void aSlideWithNoScaleIsViewedAndScannedOnceItHasOne()
    {
        TestWindow ui("scale");
        QVERIFY(ui.open(writeSlide("unscaled.tif", texture({900, 700}), 0)));
        QCOMPARE(ui.document().scan().state(), Refused);
        VERIFY_CONTAINS(ui.find<QLabel>("scanDetail").text(), "unscaled.tif: it states no believable scale");
        ui.answer("setScale", [](QWidget& dialog) { QTest::keyClicks(dialog.findChild<QLineEdit*>(), "0,9\r"); });
        QVERIFY(ui.waitFor(NotStarted));
        QVERIFY(ui.scan());
        COMPARE_NEAR(ui.document().scan().analysis().coverage.analysedMm2, 0.81 * 0.63, 0.03);
    }

    static void stopsAndResumes()
    {
        TestWindow ui("stopped", loadModel());
        QVERIFY(ui.open(largeSlide()));
        VERIFY_CONTAINS(ui.find<QPushButton>("scanButton").text(), "Lymph-Node Metastases");
        QVERIFY(startAndWaitForSome(ui));
        ui.press("Ctrl+.");
        QVERIFY(ui.waitFor(Partial));
        QVERIFY(!ui.bench().commands.action("export")->isEnabled());
        QVERIFY(ui.scan());
    }

    static void closingTheProgramInMidScanKeepsWhatWasDone()
    {
        {
            TestWindow ui("quit", loadModel());
            QVERIFY(ui.open(largeSlide()));
            QVERIFY(startAndWaitForSome(ui));
            QVERIFY(ui.window.close());
        }
        TestWindow ui("quit", loadModel());
        QVERIFY(ui.open(largeSlide()));
        QCOMPARE(ui.document().scan().state(), Partial);
        QCOMPARE(ui.find<QPushButton>("scanButton").text(), "Resume the Scan");
    }

    static void closingASlideStopsItsScan()
    {
        TestWindow ui("closed", loadModel());
        QVERIFY(ui.open(largeSlide()));
        QVERIFY(startAndWaitForSome(ui));
        const QString key = ui.document().key();
        ui.press("Ctrl+W");
        QVERIFY(ui.find("welcome").isVisible());
        QVERIFY(waitUntil([&] { return ui.session.document(key) == nullptr && ui.session.jobs().jobs().isEmpty(); }));
        QVERIFY(ui.open(largeSlide()));
        QCOMPARE(ui.document().scan().state(), Partial);
    }

    static void aScanGoesOnBehindAnotherSlide()
    {
        TestWindow ui("behind", loadModel());
        QVERIFY(ui.open(largeSlide()));
        QVERIFY(startAndWaitForSome(ui));
        const QString key = ui.document().key();
        preferences::scanOnOpening.set(true);
        QVERIFY(ui.open(twoMarkers()));
        QVERIFY(ui.waitForResult());
        QVERIFY(waitUntil(
            [&] { return ui.session.workspace().results().scanState(key).value_or(ScanState()).scannedShare == 1; }));
    }

    static void exportsWhatDetectWrites()
    {
        TestWindow ui("export");
        QVERIFY(ui.open(twoMarkers()));
        ui.bench().settings.setAdjustment({.brightness = 0.3, .stain = DisplayAdjustment::Stain::Eosin});
        QVERIFY(ui.scan());
        makeFolder(scratch("exported"));
        ui.answer("export", [](QWidget& dialog) {
            dynamic_cast<QFileDialog&>(dialog).setDirectory(scratch("exported"));
            dynamic_cast<QDialog&>(dialog).accept();
        });
        QVERIFY(waitUntil([&] { return ui.notices().contains("The results are in"); }));
        QCOMPARE(runProgram({"detect", "markers.tif", "--out", "detected", "--model", markerModelPath()}).status, 0);
        for (const QString name : {"summary.json", "detections.csv", "lesions.geojson", "heatmap.tif"}) {
            QCOMPARE(readFile(scratch("exported/markers/" + name), 1 << 24),
                     readFile(scratch("detected/markers/" + name), 1 << 24));
        }
    }

    static void theDemoScansByItself()
    {
        TestWindow ui("demo", loadModel());
        ui.bench().commands.action("demo")->trigger();
        QVERIFY(ui.waitForResult());
        QVERIFY(ui.document().info().synthetic);
        QCOMPARE(ui.findings().candidates.size(), 3U);
    }

    static void realSlidesAreViewedWhetherOrNotTheyScan()
    {
        REQUIRE_REAL_DATA();
        TestWindow ui("real", loadModel());
        for (const QString& path : findFiles(realData("slides"), {"svs", "ndpi", "dcm"})) {
            QVERIFY(ui.open(path));
            QCOMPARE(ui.document().scan().state(), path.contains("CMU-1") ? NotStarted : Refused);
        }
        QVERIFY(ui.open(realData("slides/CMU-1-Small-Region.svs")));
        QVERIFY(ui.scan());
        QCOMPARE_GT(ui.document().scan().analysis().coverage.analysedMm2, 0.4);
    }
};

} // namespace

QTEST_MAIN(ScanningTest)
#include "scanning_test.moc"
