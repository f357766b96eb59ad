#include "core/annotation/annotation_file.h"
#include "core/annotation/merge.h"
#include "core/base/files.h"
#include "core/model/library.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_window.h"
#include "ui/look/plot.h"

using namespace histolens;
using namespace histolens::test;

namespace {

using enum TrainingJob::State;

/// Pans until `isDone`, and returns how many frames the view painted meanwhile.
qsizetype panUntil(TestWindow& ui, const std::function<bool()>& isDone)
{
    const QSignalSpy painted(&ui.view(), &SlideView::painted);
    int step = 20;
    const bool hasEnded = waitUntil([&] {
        ui.drag({{200, 200}, {200 + (step = -step), 200}});
        QTest::qWait(30); // training runs only on cores that nothing else wants
        return isDone();
    });
    return hasEnded ? painted.size() : -1;
}

class ResearchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void aDetectorLearnsFromTheWorkspacePausesAndScans()
    {
        TestWindow ui("own");
        QVERIFY(ui.open(writeCase("own.tif", {{600, 300, 300, 300}})));
        writeOutlines("outlines.geojson", {{"Carcinoma", {600, 300, 300, 300}}});
        ui.document().shapes().edit("Import", [](const ShapeBook& book, const JobControl&) {
            return importEdit(book.shapes(), readAnnotations(scratch("outlines.geojson"), {}).shapes);
        });
        ui.answer("train", [](QWidget& dialog) {
            fill(dialog, "Outlines", "Complete: all other tissue is normal");
            fill(dialog, "Steps", 24);
            clickButton(dialog, "Train");
        });
        ui.answerAfter([] {},
                       [](QWidget& dialog) {
                           fill(dialog, "Carcinoma", "Tumour");
                           clickButton(dialog, "OK");
                       });
        TrainingJob& job = ui.session.training();
        QCOMPARE_GT(panUntil(ui, [&] { return job.points().size() >= 3; }), 2);
        clickButton(ui.find("Training"), "Pause");
        QVERIFY(waitUntil([&] { return job.state() == Paused; }));
        QVERIFY(!job.preview().isNull());
        clickButton(ui.find("Training"), "Resume");
        QVERIFY(waitUntil([&] {
            return job.state() == Done &&
                   std::ranges::contains(ui.session.shelf().models(), "my-detector", &ModelSummary::name);
        }));
        VERIFY_CONTAINS(ui.find<QLabel>("trainingNotes").text(), "Resuming");
        QCOMPARE(ui.find<QCustomPlot>("trainingCurves").graph(0)->dataCount(), 24);
        clickButton(ui.find("Training"), "Scan with It");
        QVERIFY(ui.waitForResult());
        QCOMPARE(ui.document().scan().model().name, "my-detector");
    }

    static void pretrainingAndProbingRunWhileTheViewPans()
    {
        TestWindow ui("encoder");
        QVERIFY(ui.open(writeCase("plain.tif")));
        const auto pretrain = [&](int steps) {
            ui.answer("pretrain", [&](QWidget& dialog) {
                fill(dialog, "Slides or images", scratch("plain.tif"));
                fill(dialog, "Size", "Micro, as the bundled one: minutes");
                fill(dialog, "Steps", steps);
                clickButton(dialog, "Pretrain");
            });
        };
        TrainingJob& job = ui.session.training();
        pretrain(100'000);
        QVERIFY(waitUntil([&] { return !job.preview().isNull(); }));
        clickButton(ui.find("Training"), "Cancel");
        QVERIFY(waitUntil([&] { return job.state() == Idle; }));
        QVERIFY(!QFile::exists(job.request().run.checkpointPath()));
        pretrain(8);
        QCOMPARE_GT(panUntil(ui,
                             [&] {
                                 return job.state() == Done && std::ranges::contains(ui.session.shelf().models(),
                                                                                     "my-encoder", &ModelSummary::name);
                             }),
                    2);
        QCOMPARE(job.preview().height(), 3 * 64 + 8);

        const QString classes = writeClassFolders("classes", 12);
        ui.answerAfter([&] { clickButton(ui.find("Training"), "Probe It…"); },
                       [&](QWidget& dialog) {
                           QCOMPARE(dialog.findChild<QComboBox*>("Encoder")->currentText(), "my-encoder");
                           fill(dialog, "Examples", classes);
                           clickButton(dialog, "Fit");
                       });
        auto& matrix = ui.find<QTableWidget>("confusion");
        QCOMPARE_GT(panUntil(ui, [&] { return matrix.rowCount() == 3; }), 2);
        QCOMPARE_GT(matrix.item(2, 2)->text().toInt(), 90);
        QTest::mouseClick(matrix.viewport(), Qt::LeftButton, {}, matrix.visualItemRect(matrix.item(2, 2)).center());
        const auto& gallery = ui.find<QListWidget>("probeGallery");
        QCOMPARE(gallery.count(), 12);
        VERIFY_CONTAINS(gallery.item(0)->toolTip(), "/tumour/");
        QVERIFY(loadModel("my-probe").findsTumour());
    }

    static void aMissedLesionOpensWithAClick()
    {
        TestWindow ui("evaluation");
        const QString slides = writeCamelyon();
        writeFile(scratch("found/test_001.csv"), "0.9,200,200\n");
        ui.answer("evaluate", [&](QWidget& dialog) {
            fill(dialog, "Detections", scratch("found"));
            fill(dialog, "Slides", slides);
            clickButton(dialog, "Evaluate");
        });
        auto& missed = ui.find<QListWidget>("missed");
        QTRY_COMPARE(missed.count(), 1);
        VERIFY_CONTAINS(ui.find<QLabel>("evaluationSummary").text(), "FROC 0.000");
        ui.find("Evaluation").findChild<QTabWidget*>()->setCurrentWidget(&missed);
        QTest::mouseClick(missed.viewport(), Qt::LeftButton, {}, missed.visualItemRect(missed.item(0)).center());
        QTRY_VERIFY(ui.view().document() != nullptr);
        COMPARE_NEAR(ui.view().camera().centre.x, 750, 20);
        COMPARE_NEAR(ui.view().camera().centre.y, 450, 20);
    }
};

} // namespace

QTEST_MAIN(ResearchTest)
#include "research_test.moc"
