#include "core/base/files.h"
#include "core/base/table.h"
#include "core/embed/attention_picture.h"
#include "core/model/library.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_window.h"
#include "ui/research/map_panel.h"
#include "ui/research/scatter_plot.h"
#include "ui/research/teach_panel.h"

using namespace histolens;
using namespace histolens::test;

namespace {

/// Tiles of 48 px cover the marker exactly, in 5 × 4.
constexpr Level0Rect marker{.x = 672, .y = 384, .width = 240, .height = 192};
constexpr Level0Point plain{.x = 310, .y = 310};

/// A window on a slide with a marker, with a panel open on the test's encoder.
struct PanelWindow : TestWindow {
    QWidget* dock = nullptr;

    explicit PanelWindow(const QString& title, const QString& workspace) : TestWindow(workspace)
    {
        QVERIFY(open(writeCase("marked.tif", {{672, 384, 240, 192}})));
        bench().commands.action("open" + title)->trigger();
        dock = &find(title);
        auto* encoder = dock->findChild<QComboBox*>();
        QTRY_VERIFY(encoder->findText("test") >= 0);
        encoder->setCurrentText("test");
        QTRY_VERIFY(view().input().kind() == ToolKind::Inspect && !dock->findChild<EncoderPanel*>()->isBusy());
        QVERIFY(settle());
    }

    QString status() const { return dock->findChild<QLabel*>("status")->text(); }
    Tint tint() { return document().tints().isEmpty() ? Tint() : document().tints().first(); }
    void clickAt(Level0Point place) { click(onScreen(place).toPoint()); }

    /// 0 where the tint is clear.
    QRgb tintAt(Level0Point place)
    {
        for (const auto& [box, image] : tint().pieces) {
            if (toQt(box).contains(toQt(place))) {
                return image.pixel(qFloor((place.x - box.x) / box.width * image.width()),
                                   qFloor((place.y - box.y) / box.height * image.height()));
            }
        }
        return 0;
    }

    void selectArea(const Level0Rect& box)
    {
        press("R");
        drag({onScreen({.x = box.x, .y = box.y}).toPoint(), onScreen({.x = box.right(), .y = box.bottom()}).toPoint()});
        document().shapes().select({shapes().back()});
    }
};

bool isInMarker(const Level0Rect& box)
{
    return marker.holds(box);
}

class InsightTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void initTestCase()
    {
        useScratchHome();
        addModel({.source = fixture("models/hf_dinov2_registers"), .name = "test", .settings = {.mpp = 1}}, {});
    }

    static void attentionFollowsThePointerAndLiesOnItsPatches()
    {
        PanelWindow ui("Attention", "attention");
        ui.bench().settings.setOpacity(layers::research, 1);
        ui.press("Ctrl+6");
        QVERIFY(ui.settle());
        const QPoint centre = ui.view().rect().center();
        QTest::mouseMove(ui.window.windowHandle(), ui.view().mapTo(&ui.window, centre));
        QTRY_COMPARE(ui.tint().pieces.size(), 1U);
        const Level0Rect box = ui.tint().pieces.front().box;
        COMPARE_NEAR(box.centre().x, ui.view().slidePointAt(centre).x, 4.5);

        const Engine engine(loadEncoder("test"), Precision::Float32);
        ui.find<QListWidget>("heads").setCurrentRow(3);
        ui.find<QSpinBox>("layer").setValue(0);
        const QImage expected =
            attentionImage(attendTo(ui.document().slide(), engine, box).weights({.layer = 0, .head = 1}));
        QCOMPARE(ui.tint().pieces.front().image, expected);
        const QImage picture = ui.view().picture();
        for (int patch = 0; patch < 36; ++patch) {
            const QPointF at =
                ui.onScreen({.x = box.x + patch % 6 * 8 + 4, .y = box.y + std::floor(patch / 6.0) * 8 + 4});
            COMPARE_NEAR(qGray(picture.pixel(qFloor(at.x()), qFloor(at.y()))),
                         qGray(expected.pixel(patch % 6, patch / 6)), 12);
        }

        ui.find<QCheckBox>("asksPatch").click();
        ui.clickAt({.x = box.x + 12, .y = box.y + 44});
        QTRY_COMPARE(ui.tint().marks,
                     (std::vector{Level0Rect{.x = box.x + 8, .y = box.y + 40, .width = 8, .height = 8}}));

        ui.press("Ctrl+0");
        QVERIFY(ui.settle());
        ui.selectArea({.x = 200, .y = 200, .width = 170, .height = 120});
        clickButton(*ui.dock, "Cover the Selected Areas");
        QTRY_COMPARE(ui.tint().pieces.size(), 12U);
        ui.dock->close();
        QTRY_VERIFY(ui.document().tints().isEmpty());
    }

    static void theMapIsLinkedBothWays()
    {
        PanelWindow ui("Map", "map");
        const MapPanel& panel = *ui.dock->findChild<MapPanel*>();
        auto& plot = ui.find<ScatterPlot>("map");
        clickButton(*ui.dock, "Lay Out");
        QVERIFY(waitUntil([&] { return ui.find<QListWidget>("mapLegend").count() == 6; }));
        const auto boxOf = [&](int row) { return panel.features()->items[row].box; };

        ui.selectArea(marker);
        QCOMPARE(panel.chosen().size(), 20U);
        QVERIFY(std::ranges::all_of(panel.chosen(), isInMarker, boxOf));

        QPolygonF lit;
        std::ranges::transform(panel.chosen(), std::back_inserter(lit), [&](int row) { return plot.pixelOf(row); });
        const int one = panel.chosen().front();
        const QPoint at = plot.pixelOf(one).toPoint();
        QTest::mouseMove(ui.window.windowHandle(), plot.mapTo(&ui.window, at));
        QVERIFY(plot.hovered() >= 0 && isInMarker(boxOf(plot.hovered())));
        QTest::mouseClick(&plot, Qt::LeftButton, {}, at);
        QCOMPARE(panel.chosen().size(), 1U);
        COMPARE_NEAR(ui.view().camera().centre.x, boxOf(panel.chosen().front()).centre().x, 1);

        const QRect around = lit.boundingRect().toAlignedRect().adjusted(-3, -3, 3, 3);
        QTest::mousePress(&plot, Qt::LeftButton, Qt::ShiftModifier, around.topLeft());
        for (const QPoint corner : {around.topRight(), around.bottomRight(), around.bottomLeft()}) {
            QTest::mouseMove(&plot, corner);
        }
        QTest::mouseRelease(&plot, Qt::LeftButton, Qt::ShiftModifier, around.bottomLeft());
        QVERIFY(ui.tintAt(marker.centre()) != 0 && ui.tintAt(plain) == 0);
        clickButton(*ui.dock, "Make Annotations");
        QVERIFY(ui.shapes().back()->isModelMade);
        COMPARE_NEAR(ui.shapes().back()->geometry.area(), 48.0 * 48 * static_cast<double>(panel.chosen().size()), 1);

        for (const QString name : {"map.png", "map.pdf", "map.csv"}) {
            ui.answerAfter([&] { clickButton(*ui.dock, "Export…"); },
                           [&](QWidget& dialog) { chooseFile(dialog, scratch(name)); });
            QTRY_VERIFY(QFileInfo(scratch(name)).size() > 2000);
        }
        QCOMPARE(Table(scratch("map.csv"), {"x", "y", "group"}).rowCount(), panel.features()->rows.rows);
    }

    static void aClickFindsAlikeTilesOnEverySlide()
    {
        PanelWindow ui("Similar", "similar");
        const auto embed = [&] {
            QTRY_VERIFY(ui.status().contains("made once"));
            clickButton(*ui.dock, "Embed This Slide");
            QVERIFY(waitUntil(
                [&] { return ui.status().contains("tile") && !ui.dock->findChild<EncoderPanel*>()->isBusy(); }));
        };
        embed();
        ui.clickAt(marker.centre());
        const auto& gallery = ui.find<QListWidget>("similarTiles");
        QTRY_COMPARE(gallery.count(), 48);
        QCOMPARE_GT(gallery.item(19)->text().toDouble(), 0.95);
        QCOMPARE_GT(qGray(ui.tintAt({.x = 700, .y = 400})), qGray(ui.tintAt(plain)) + 100);

        QVERIFY(ui.open(writeCase("other.tif", {{192, 192, 96, 96}}, 1)));
        embed();
        QTRY_VERIFY(gallery.item(0)->toolTip().contains("other.tif"));
        ui.find<QCheckBox>("everywhere").click();
        QTRY_VERIFY(ui.status().contains("on 2 slide"));
        QCOMPARE_GT(gallery.item(23)->text().toDouble(), 0.95);
    }

    static void aFewClicksTeachAModelThatDetectRuns()
    {
        PanelWindow ui("Teach", "teach");
        const TeachPanel& panel = *ui.dock->findChild<TeachPanel*>();
        clickButton(*ui.dock, "Embed This Slide");
        QVERIFY(waitUntil([&] { return ui.status().contains("Mark a few"); }));
        ui.clickAt(marker.centre());
        ui.find<QComboBox>("markedClass").setCurrentText("Stroma");
        for (const Level0Point place : {plain, {.x = 1000, .y = 700}, {.x = 110, .y = 500}}) {
            ui.clickAt(place);
        }
        QTRY_COMPARE(panel.lesson().marks, (std::vector{3, 1}));
        const ClassList& classes = ui.session.classes().list();
        QCOMPARE(QColor(ui.tintAt({.x = 890, .y = 560})), QColor(classes.colourOf("Tumor")));
        QCOMPARE(QColor(ui.tintAt({.x = 500, .y = 700})), QColor(classes.colourOf("Stroma")));
        QCOMPARE(ui.find<QListWidget>("uncertainTiles").count(), 12);
        ui.press("Ctrl+Z");
        QTRY_COMPARE(panel.lesson().marks, (std::vector{2, 1}));

        ui.answerAfter([&] { clickButton(*ui.dock, "Save as a Model…"); },
                       [](QWidget& dialog) { clickButton(dialog, "Save"); });
        QTRY_VERIFY(ui.notices().contains("in the library"));
        QCOMPARE(runProgram({"detect", writeCase("cohort/new.tif", {{192, 192, 96, 96}}, 2), "--model", "taught",
                             "--out", "found"})
                     .status,
                 0);
        VERIFY_CONTAINS(readFile(scratch("found/new/windows.csv"), 1 << 20).split('\n').first(),
                        "prob_Stroma,prob_Tumor");
        QCOMPARE_GT(QFileInfo(scratch("found/new/detections.csv")).size(), 0);
    }
};

} // namespace

QTEST_MAIN(InsightTest)
#include "insight_test.moc"
