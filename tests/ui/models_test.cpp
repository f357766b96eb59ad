#include "core/model/library.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_window.h"
#include "ui/commands/model_actions.h"

using namespace histolens;
using namespace histolens::test;

namespace {

void choose(TestWindow& ui, const QString& name, const QString& button)
{
    showPanel(ui.bench(), "Models");
    auto& list = ui.find<QListWidget>("models");
    QTRY_COMPARE(list.findItems(name, Qt::MatchStartsWith).size(), 1);
    list.setCurrentItem(list.findItems(name, Qt::MatchStartsWith).first());
    clickButton(ui.find("Models"), button);
}

QString markedSlide()
{
    return writeCase("marked.tif", {{672, 384, 144, 144}});
}

class ModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void initTestCase()
    {
        useScratchHome();
        saveModel(libraryFolder() + "/green.safetensors", greenClassifier());
    }

    static void aBareFileIsAddedAfterItsQuestions()
    {
        TestWindow ui("adding");
        ui.answer("addModel", [](QWidget& dialog) {
            fill(dialog, "Model", fixture("models/tiatoolbox.pth"));
            clickButton(dialog, "Add");
        });
        ui.answerAfter([] {},
                       [](QWidget& dialog) {
                           fill(dialog, "Mean", "0,5");
                           fill(dialog, "Deviation", "0.2 0.25 0.3");
                           fill(dialog, "Input side in px", "48");
                           clickButton(dialog, "Add");
                       });
        QVERIFY(ui.open(markedSlide()));
        ui.answerAfter([&] { choose(ui, "tiatoolbox", "Scan with It"); },
                       [](QWidget& dialog) {
                           fill(dialog, "Scale in µm/px", "2");
                           fill(dialog, "Tumour class", "class1");
                           clickButton(dialog, "Save");
                       });
        QVERIFY(ui.waitForResult());
        QCOMPARE(ui.session.model()->normalisation.deviation.at(1), 0.25F);
        QCOMPARE(ui.document().scan().analysis().raw.map().grid().cellUm, 96.0);
        QVERIFY(ui.document().scan().hasFindings());
    }

    static void eachClassHasItsMap()
    {
        TestWindow ui("classes");
        QVERIFY(ui.open(markedSlide()));
        choose(ui, "green", "Scan with It");
        QVERIFY(ui.waitForResult());

        QCOMPARE(ui.findings().candidates.size(), 1U);
        auto& shown = ui.find<QComboBox>("shownClass");
        QCOMPARE(shown.currentText(), "Heatmap of Tumor");
        ui.bench().settings.setOpacity(layers::heatmap, 1);
        QTest::keyClick(&shown, Qt::Key_Home);
        const QImage picture = ui.view().picture();
        QCOMPARE(picture.pixelColor(ui.onScreen({.x = 740, .y = 450}).toPoint()), classColour(1));
        QCOMPARE(picture.pixelColor(ui.onScreen({.x = 400, .y = 450}).toPoint()), classColour(0));
        QTest::keyClick(&shown, Qt::Key_End);
        QCOMPARE(ui.view().overlay().scoreText({.x = 400, .y = 450}), "Score 0.11");
    }

    static void aSelectedAreaIsScannedOrClassifiedAlone()
    {
        TestWindow ui("region", loadModel("green"));
        QVERIFY(ui.open(markedSlide()));
        ui.press("R");
        ui.drag({ui.onScreen({.x = 680, .y = 390}).toPoint(), ui.onScreen({.x = 810, .y = 520}).toPoint()});
        ui.document().shapes().select(ui.shapes());
        ui.bench().commands.action("scanSelected")->trigger();
        QVERIFY(ui.waitForResult());
        COMPARE_NEAR(ui.document().scan().analysis().coverage.analysedMm2, 9 * 0.048 * 0.048, 1e-9);
        VERIFY_CONTAINS(ui.find<QLabel>("scanStatus").text(), "Only the selected areas");
        ui.bench().commands.action("classifyAreas")->trigger();
        QTRY_VERIFY(ui.notices().contains("takes it for Tumor"));
        QTest::mouseClick(&ui.find("scanButton"), Qt::LeftButton);
        QVERIFY(ui.waitFor(SlideScan::State::Complete));
    }

    static void twoModelsShowInLinkedViews()
    {
        TestWindow ui("compare");
        QVERIFY(ui.open(markedSlide()));
        choose(ui, "green", "Compare Side by Side");
        const SlideView& second = ui.bench().views.view(1);
        QVERIFY(waitUntil([&] {
            return second.document() != nullptr && second.scan().hasResult() && ui.document().scan().hasResult();
        }));
        QCOMPARE(ui.view().scan().analysis().raw.map().grid().cellUm, 8.0);
        QCOMPARE(second.scan().analysis().raw.map().grid().cellUm, 48.0);
        ui.drag({{100, 100}, {160, 140}});
        QVERIFY(ui.settle());
        COMPARE_NEAR(second.camera().centre.x, ui.view().camera().centre.x, 1e-6);
        ui.press("Alt+1");
        QCOMPARE(ui.view().scan().model().name, "marker");
    }

    static void noReviewRestsOnAModelWithoutATumourClass()
    {
        TestWindow ui("plain", loadModel(fixture("models/timm_plain"), {.mpp = 2}));
        QVERIFY(ui.open(markedSlide()) && ui.scan());
        QVERIFY(ui.view().overlay().showsClassMap());
        ui.answer("markReviewed", [](QWidget& dialog) {
            VERIFY_CONTAINS(dynamic_cast<QMessageBox&>(dialog).text(), "by eye");
            dialog.close();
        });
    }
};

} // namespace

QTEST_MAIN(ModelsTest)
#include "models_test.moc"
