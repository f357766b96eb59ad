#include "tests/support/shapes.h"
#include "tests/support/test_window.h"
#include "ui/panels/shape_table_view.h"

using namespace histolens;
using namespace histolens::test;

namespace {

/// A slide at 1 µm/px, zoomed so that a pixel on the screen is two of the slide's.
bool openSlide(TestWindow& ui, double rotation = 0)
{
    Pixels image(2000, 2000, rgb(245, 245, 245));
    image(cv::Rect(900, 900, 200, 200)) = rgb(150, 70, 160);
    if (!ui.open(writeSlide("drawing.tif", image))) {
        return false;
    }
    ui.view().navigator().moveTo({.centre = {.x = 1000, .y = 1000}, .zoom = 0.5, .rotation = rotation},
                                 Navigator::Motion::AtOnce);
    return ui.settle();
}

void drawRectangle(TestWindow& ui, const QRect& area)
{
    ui.press("R");
    ui.drag({area.topLeft(), area.center(), area.topLeft() + QPoint(area.width(), area.height())});
    ui.shapes();
}

class DrawingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void everyToolDrawsAtAnyRotation_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QList<QList<QPoint>>>("strokes");
        QTest::addColumn<Form>("form");
        QTest::addColumn<double>("size"); // the area, or else the length, or else the number of points
        using Strokes = QList<QList<QPoint>>;
        const QList<QPoint> diagonal{{100, 100}, {160, 145}, {220, 190}};
        const Strokes clicks{{{100, 100}}, {{200, 100}}, {{200, 200}}};
        QTest::newRow("rectangle") << "R" << Strokes{diagonal} << Form::Rectangle << 240.0 * 180;
        QTest::newRow("box") << "Shift+R" << Strokes{{{200, 200}}} << Form::Rectangle << 250.0 * 250;
        QTest::newRow("ellipse") << "O" << Strokes{diagonal} << Form::Ellipse << 33929.0;
        QTest::newRow("polygon") << "P" << clicks << Form::Polygon << 20000.0;
        QTest::newRow("freehand") << "G" << Strokes{{{100, 100}, {200, 100}, {200, 200}, {100, 200}}} << Form::Polygon
                                  << 40000.0;
        QTest::newRow("polyline") << "V" << clicks << Form::Line << 400.0;
        QTest::newRow("line") << "L" << Strokes{diagonal} << Form::Line << 300.0;
        QTest::newRow("arrow") << "K" << Strokes{diagonal} << Form::Arrow << 300.0;
        QTest::newRow("points") << "." << clicks << Form::Points << 3.0;
        QTest::newRow("brush") << "B" << Strokes{{{100, 100}, {150, 100}}, {{150, 100}, {200, 100}}} << Form::Polygon
                               << 200.0 * 80 + 5027;
    }

    static void everyToolDrawsAtAnyRotation()
    {
        const QFETCH(QString, key);
        const QFETCH(QList<QList<QPoint>>, strokes);
        const QFETCH(Form, form);
        const QFETCH(double, size);
        for (const int rotation : {0, 37}) {
            TestWindow ui(QTest::currentDataTag() + QString::number(rotation));
            QVERIFY(openSlide(ui, rotation));
            ui.press("2, " + key);
            for (const QList<QPoint>& stroke : strokes) {
                ui.drag(stroke);
            }
            ui.press("M");
            QCOMPARE(ui.shapes().size(), 1U);
            const Shape shape = *ui.shapes().front();
            const Geometry& geometry = shape.geometry;
            QCOMPARE(geometry.form(), form);
            QCOMPARE(shape.className, "Normal");
            const double extent = geometry.isArea() ? geometry.area() : geometry.length(Mpp::square(1));
            const double measured = form == Form::Points ? static_cast<double>(geometry.vertexCount()) : extent;
            COMPARE_NEAR(measured / size, 1.0, 0.01);
            QVERIFY(geometry.box().meets(
                Level0Rect::around(ui.view().slidePointAt(strokes.last().at(strokes.last().size() / 2)), 1)));
        }
    }

    static void theWandFollowsTissueAndTheEraserCutsAHole()
    {
        TestWindow ui("wand");
        QVERIFY(openSlide(ui));
        ui.press("W");
        ui.click(ui.view().rect().center());
        const double whole = areaOf(ui.shapes());
        COMPARE_NEAR(whole, 40000.0, 5000.0);
        ui.press("Shift+B");
        ui.click(ui.view().rect().center());
        COMPARE_NEAR(whole - areaOf(ui.shapes()), 5027.0, 150.0);
        QCOMPARE(ui.shapes().front()->geometry.parts().front().size(), 2U);
    }

    static void movesShapesAndVerticesOneUndoStepEach()
    {
        TestWindow ui("vertices");
        QVERIFY(openSlide(ui));
        ui.press("G");
        ui.drag({{100, 100}, {200, 100}, {200, 200}, {100, 200}});
        const Geometry drawn = ui.shapes().at(0)->geometry;
        ui.press("M");
        ui.drag({{150, 150}, {160, 150}, {200, 150}});
        QCOMPARE(ui.shapes().at(0)->geometry.box().x, drawn.box().x + 100);
        ui.doubleClick({200, 100});
        QCOMPARE(ui.shapes().at(0)->geometry.vertexCount(), drawn.vertexCount() + 1);
        ui.drag({{200, 100}, {200, 80}, {200, 50}});
        QCOMPARE(areaOf(ui.shapes()), 50000.0);
        ui.doubleClick({200, 50});
        QCOMPARE(areaOf(ui.shapes()), 40000.0);
        ui.press("Ctrl+Z, Ctrl+Z, Ctrl+Z, Ctrl+Z");
        QVERIFY(ui.shapes().at(0)->geometry == drawn);
        ui.press("Ctrl+Z");
        QVERIFY(ui.shapes().empty());
        ui.press("Ctrl+Shift+Z");
        QVERIFY(ui.shapes().at(0)->geometry == drawn);
    }

    static void selectsMergesClassifiesLocksAndDeletes()
    {
        TestWindow ui("several");
        QVERIFY(openSlide(ui));
        for (const int x : {100, 150, 300}) {
            drawRectangle(ui, {x, 100, 100, 100});
        }
        ui.press("M");
        ui.click({120, 150});
        ui.click({230, 150}, Qt::ShiftModifier);
        ui.press("Ctrl+M, 3");
        QCOMPARE(areaOf(ui.shapes()), 100000.0);
        QCOMPARE(ui.document().shapes().picture().countOf("Stroma"), 1);
        ui.answer("properties", [](QWidget& dialog) {
            QTest::keyClicks(dialog.focusWidget(), "<b>margin");
            dialog.findChild<QCheckBox*>()->click();
            clickButton(dialog, "OK");
        });
        ui.shapes();
        ui.press("Ctrl+A, Del");
        QCOMPARE(ui.shapes().size(), 1U);
        QCOMPARE(ui.shapes().front()->name, "<b>margin");
    }

    static void aHiddenClassIsNotTouched()
    {
        TestWindow ui("hidden");
        QVERIFY(openSlide(ui));
        drawRectangle(ui, {100, 100, 50, 50});
        ui.press("2");
        drawRectangle(ui, {200, 100, 50, 50});
        ui.find<QTreeWidget>("classes").topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        ui.press("Ctrl+A, Del");
        QCOMPARE(ui.shapes().size(), 1U);
        QCOMPARE(ui.shapes().front()->className, "Tumor");
    }

    static void theTableSortsSelectsAndJumps()
    {
        TestWindow ui("table");
        QVERIFY(openSlide(ui));
        drawRectangle(ui, {100, 100, 100, 100});
        drawRectangle(ui, {300, 100, 10, 20});
        ShapeTableView& table = *ui.window.findChild<ShapeTableView*>();
        const int area = std::to_underlying(ShapeColumn::Area);
        table.sortByColumn(area, Qt::AscendingOrder);
        QTRY_COMPARE(table.model()->index(0, area).data().toString(), "800");
        ui.press("Shift+N, Down, Return");
        QVERIFY(ui.settle());
        QCOMPARE(ui.find<QLabel>("shapeTotals").text(), "1 selected, 0.04 mm²");
        QVERIFY(ui.view().camera().centre == ui.shapes().front()->geometry.box().centre());
    }

    static void anUnfinishedPolygonSurvivesClosing()
    {
        TestWindow ui("unfinished");
        QVERIFY(openSlide(ui));
        ui.press("P");
        for (const QPoint vertex : {QPoint(100, 100), {200, 100}, {200, 200}, {100, 200}}) {
            ui.click(vertex);
        }
        ui.press("Backspace, Ctrl+W");
        QVERIFY(openSlide(ui));
        QCOMPARE(areaOf(ui.shapes()), 20000.0);
    }
};

} // namespace

QTEST_MAIN(DrawingTest)
#include "drawing_test.moc"
