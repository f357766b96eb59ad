#include "core/base/files.h"
#include "core/roi/roi_folder.h"
#include "tests/support/test_window.h"

using namespace histolens;
using namespace histolens::test;

namespace {

/// A node at 1 µm/px, with round lesions of these radii in a row.
QString nodeSlide(const QString& name, const QList<int>& radii, int seed = 0)
{
    Pixels image = tissueOnGlass({3400, 2600}, {100, 100, 3200, 2400}, seed);
    for (int x = 150; const int radius : radii) {
        addMarker(image, {x + radius, 1300}, radius);
        x += 2 * radius + 500;
    }
    return writeSlide(name, image);
}

Reviewer& reviewerOf(TestWindow& ui)
{
    return ui.document().reviewer();
}

/// Until the scan is done, and the items have caught up with it.
bool waitForItems(TestWindow& ui)
{
    const auto isListed = std::make_shared<bool>();
    if (ui.waitForResult()) {
        reviewerOf(ui).whenListed([=] { *isListed = true; });
    }
    return waitUntil([&] { return *isListed; });
}

bool openScanned(TestWindow& ui, const QString& slide)
{
    return ui.open(slide) && ui.scan() && waitForItems(ui);
}

QJsonObject jsonIn(const QString& path)
{
    return QJsonDocument::fromJson(readFile(scratch(path), 1 << 20)).object();
}

class CaseReviewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void takesACaseFromOpeningToReportByKeyboard()
    {
        const QList<std::pair<QList<int>, QString>> nodes{
            {{1100}, "J, Y"}, {{}, "J"}, {{300, 150}, "J, Z, Ctrl+Z, Y, Z"}, {{200}, "J, Z"}, {{40}, "J, Y"}};
        for (int node = 0; node < 5; ++node) {
            nodeSlide(QString("case/patient_004_node_%1.tif").arg(node), nodes[node].first, node);
        }
        makeFolder(scratch("reports"));
        TestWindow ui("case-workspace");
        const auto typePath = [](const QString& path) {
            return [path](QWidget& dialog) {
                dialog.findChild<QLineEdit*>("fileNameEdit")->insert(path); // QTest can type only ASCII
                QTest::keyClick(&dialog, Qt::Key_Return);
            };
        };
        ui.answerKeys("Ctrl+O", typePath(scratch("case/patient_004_node_0.tif")));
        for (int node = 0; node < 5; ++node) {
            QTRY_VERIFY(ui.bench().hasSlide() && ui.document().name().endsWith(QString("%1.tif").arg(node)));
            QVERIFY(waitForItems(ui));
            ui.press(nodes[node].second);
            if (node == 4) {
                QTRY_COMPARE(ui.find<QLabel>("category").text(), "At least pN1");
            }
            ui.press("Ctrl+D");
            QTRY_VERIFY(reviewerOf(ui).review().completion);
            ui.press("Ctrl+Down");
        }
        QTRY_COMPARE(ui.find<QLabel>("category").text(), "pN1");
        VERIFY_CONTAINS(ui.find<QLabel>("reasons").text(), "2 of 5 nodes are positive");
        ui.answerKeys("Ctrl+P", typePath(scratch("reports")));
        QVERIFY(waitUntil([&] { return ui.notices().contains("report.pdf"); }));
        const QByteArray stages = readFile(scratch("reports/stages.csv"), 1 << 20);
        QCOMPARE(stages,
                 "patient,stage\npatient_004.zip,pN1\npatient_004_node_0.tif,macro\npatient_004_node_1.tif,negative\n"
                 "patient_004_node_2.tif,micro\npatient_004_node_3.tif,negative\npatient_004_node_4.tif,itc\n");
        QVERIFY(readFile(scratch("reports/patient_004/report.pdf"), 1 << 26).count("/Subtype /Image") >= 8);

        const Run run =
            runProgram({"report", "--workspace", "case-workspace", "--out", "again", "--patches", "patches"});
        QVERIFY2(run.status == 0, qPrintable(run.errors));
        QCOMPARE(jsonIn("again/patient_004/report.json"), jsonIn("reports/patient_004/report.json"));
        const RoiFolder patches(scratch("patches"));
        QVERIFY(std::ranges::contains(patches.rows(), "Normal", &ManifestRow::className));
        QCOMPARE(runProgram({"train", "--patches", "patches", "--out", "tuned.safetensors", "--steps", "2"}).status, 0);
    }

    static void raisingTheThresholdDecidesNothing()
    {
        TestWindow ui("threshold");
        QVERIFY(openScanned(ui, nodeSlide("faint.tif", {30})));
        ui.document().setFindingSettings(
            {.operatingPoint = {.smoothingUm = ui.session.model()->operatingPoint.smoothingUm,
                                .threshold = 1 - 1e-15}});
        QVERIFY(waitForItems(ui));
        QVERIFY(ui.findings().candidates.empty());
        QCOMPARE(reviewerOf(ui).completion(false).undecided, 1);
    }

    static void whatIsOpenIsShownBeforeASlideCountsAsReviewed()
    {
        const QString slide = nodeSlide("open.tif", {100});
        corruptTile(slide, {4, 3});
        TestWindow ui("open");
        QVERIFY(openScanned(ui, slide));
        for (const ReviewItem::Kind kind : {ReviewItem::Kind::Candidate, ReviewItem::Kind::Unreadable}) {
            ui.answerKeys("Ctrl+D", [](QWidget& dialog) { clickButton(dialog, "Show What I Have Not Seen"); });
            QCOMPARE(reviewerOf(ui).current()->kind, kind);
            QVERIFY(!reviewerOf(ui).review().completion);
        }
        ui.answerKeys("Ctrl+D", [](QWidget& dialog) { clickButton(dialog, "Mark Reviewed"); });
        const Completion done = reviewerOf(ui).review().completion.value_or(Completion());
        QVERIFY(done.undecided == 1 && done.unreadableMm2 > 0 && !done.isByEye);
    }

    static void aReviewedSlideKeepsItsScanUnderAnotherModel()
    {
        {
            TestWindow ui("kept");
            QVERIFY(openScanned(ui, nodeSlide("kept.tif", {200})));
            ui.press("J, Y, Ctrl+D");
            QTRY_VERIFY(reviewerOf(ui).review().completion);
        }
        Workspace(scratch("kept")).results().trim(0, {});
        TestWindow ui("kept", loadModel());
        QVERIFY(ui.open(scratch("kept.tif")));
        QVERIFY(waitForItems(ui));
        QCOMPARE(ui.findings().candidates.size(), 1U);
        QCOMPARE(ui.document().scan().model().name, markerModel().name);
        ui.bench().commands.action("reopenReview")->trigger();
        QVERIFY(ui.waitFor(SlideScan::State::NotStarted));
        QCOMPARE(reviewerOf(ui).review().lesions().size(), 1U);
    }

    static void correctsWithTheMouse()
    {
        TestWindow ui("corrections");
        QVERIFY(openScanned(ui, nodeSlide("corrected.tif", {300})));
        ui.press("J, Y, Shift+J");
        const auto stroke = [&](const QString& key, const Level0Ring& path) {
            ui.press(key);
            QList<QPoint> points;
            for (const Level0Point& point : path) {
                points.append(ui.onScreen(point).toPoint());
            }
            ui.drag(points);
            QTRY_COMPARE(ui.view().input().kind(), ToolKind::Move);
        };
        stroke("Shift+U", {{.x = 300, .y = 1300}, {.x = 550, .y = 1300}});
        COMPARE_NEAR(reviewerOf(ui).review().lesions().at(0).sizeMm, 0.25, 0.005);
        stroke("Shift+S", {{.x = 450, .y = 920}, {.x = 450, .y = 1680}});
        QCOMPARE(reviewerOf(ui).review().lesions().size(), 2U);
        stroke("Shift+Y", {{.x = 780, .y = 950}, {.x = 840, .y = 950}, {.x = 840, .y = 1030}});
        COMPARE_NEAR(reviewerOf(ui).review().lesions().at(2).sizeMm, 0.1, 0.005);
        ui.press("Ctrl+Z, Ctrl+Z");
        QCOMPARE(reviewerOf(ui).review().lesions().size(), 1U);
        QVERIFY(reviewerOf(ui).review().seen.isEmpty());
        ui.press("Ctrl+5");
        QTRY_VERIFY(!reviewerOf(ui).review().seen.isEmpty());
    }

    static void anImmunostainIsNotScannedButCanBeCompletedByEye()
    {
        Pixels image(600, 600, rgb(170, 180, 215));
        image.rowRange(0, 100) = rgb(140, 95, 60);
        TestWindow ui("stain");
        QVERIFY(ui.open(writeSlide("stain/p_node_1.tif", image)));
        QVERIFY(ui.waitFor(SlideScan::State::Refused));
        ui.answerKeys("Ctrl+D", [](QWidget& dialog) { clickButton(dialog, "Complete by Eye"); });
        QVERIFY(ui.session.finishReviews());
        QCOMPARE(runProgram({"report", "P", "--workspace", "stain", "--out", "by-eye"}).status, 0);
        QCOMPARE(jsonIn("by-eye/p/report.json")["slides"].toArray().at(0)["state"], "completed by eye");
    }
};

} // namespace

QTEST_MAIN(CaseReviewTest)
#include "case_review_test.moc"
