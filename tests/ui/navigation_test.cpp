#include "core/base/text.h"
#include "tests/support/test_window.h"
#include "ui/tools/ruler.h"
#include "ui/viewer/overview.h"

#include <QtWidgets>

using namespace histolens;
using namespace histolens::test;

namespace {

double distance(QPointF a, QPointF b)
{
    return QLineF(a, b).length();
}

QString slide()
{
    static const QString path = writeSlide("node.tif", tissueOnGlass({5000, 4000}, {2000, 1000, 2400, 2000}), 0.5);
    return path;
}

class NavigationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void opensFittedToTheTissueAndZoomsAtTheCursor()
    {
        TestWindow ui("zoom");
        QVERIFY(ui.open(slide()));
        QCOMPARE_LE(distance(ui.onScreen({.x = 3200, .y = 2000}), ui.view().rect().center()), 10);
        const Camera fitted = ui.view().camera();
        const QPointF cursor(200, 150);
        const Level0Point point = ui.view().slidePointAt(cursor);
        ui.wheel(cursor, 2);
        ui.wheel(cursor, 2);
        QCOMPARE_LT(ui.view().camera().zoom, 4 * fitted.zoom); // it glides
        QVERIFY(ui.settle());
        QCOMPARE(ui.view().camera().zoom, 4 * fitted.zoom);
        QCOMPARE_LE(distance(ui.onScreen(point), cursor), 0.01);
        ui.press("Ctrl+0");
        QVERIFY(ui.settle());
        QVERIFY(ui.view().camera() == fitted);
    }

    static void pansByEveryMeans()
    {
        TestWindow ui("pan");
        QVERIFY(ui.open(slide()));
        ui.press("]");
        QVERIFY(ui.settle());
        const auto shiftBy = [&](const std::function<void()>& act) {
            const Level0Point point = ui.view().slidePointAt({});
            act();
            return ui.settle() ? ui.onScreen(point).toPoint() : QPoint();
        };
        QCOMPARE(shiftBy([&] { ui.drag({{300, 300}, {340, 280}}); }), QPoint(40, -20));
        ui.press("U");
        QCOMPARE(shiftBy([&] { ui.drag({{300, 300}, {340, 280}}); }), QPoint());
        QCOMPARE(shiftBy([&] { ui.drag({{300, 300}, {270, 310}}, Qt::MiddleButton); }), QPoint(-30, 10));
        QTest::keyPress(ui.window.windowHandle(), Qt::Key_Space);
        QCOMPARE(shiftBy([&] { ui.drag({{300, 300}, {310, 310}}); }), QPoint(10, 10));
        QTest::keyRelease(ui.window.windowHandle(), Qt::Key_Space);
        const QPoint byKey = shiftBy([&] { ui.press("Right"); });
        QVERIFY(byKey.x() < -50 && byKey.y() == 0);
        const QPointF at = ui.view().mapTo(&ui.window, QPointF(300, 300));
        QCOMPARE(
            shiftBy([&] { QTest::wheelEvent(ui.window.windowHandle(), at, {14, 50}, {7, 25}, {}, Qt::ScrollUpdate); }),
            QPoint(7, 25));
    }

    static void pinches()
    {
        TestWindow ui("pinch");
        QVERIFY(ui.open(slide()));
        const double zoom = ui.view().camera().zoom;
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, {90, 90}, {}, {},
                                  0.25, {});
        QApplication::sendEvent(&ui.view(), &pinch);
        QCOMPARE(ui.view().camera().zoom, 1.25 * zoom);
    }

    static void takesPresetAndTypedZooms()
    {
        TestWindow ui("typed");
        QVERIFY(ui.open(slide()));
        ui.press("Ctrl+4");
        QVERIFY(ui.settle());
        QCOMPARE(ui.view().camera().zoom, 0.5);
        QCOMPARE(ui.find<QLineEdit>("zoomBox").text(), "10×");
        ui.press("Ctrl+/");
        QTest::keyClicks(QApplication::focusWidget(), "0,25 um\r");
        QVERIFY(ui.settle());
        QCOMPARE(ui.view().camera().zoom, 2.0);
        VERIFY_CONTAINS(ui.find("statusLine").accessibleName(), "40× (0.25 µm/px)");
        QVERIFY(ui.view().hasFocus());
    }

    static void theOverviewGoesWhereItIsClicked()
    {
        TestWindow ui("overview");
        QVERIFY(ui.open(slide()));
        ui.press("Shift+H");
        auto* overview = ui.view().findChild<Overview*>();
        QTest::mouseClick(overview, Qt::LeftButton, {}, {overview->width() / 4, overview->height() / 4});
        QCOMPARE_LE(distance(toQt(ui.view().camera().centre), {3750, 1000}), 60);
    }

    static void theRulerMeasuresByMouseAndByKey()
    {
        TestWindow ui("ruler");
        QVERIFY(ui.open(slide()));
        ui.press("Ctrl+5, ], U");
        QVERIFY(ui.settle());
        const auto& ruler = dynamic_cast<const Ruler&>(*ui.view().input().tool(ToolKind::Ruler));
        ui.drag({{100, 100}, {400, 500}});
        QCOMPARE(ruler.reading(), "250 µm");
        const Level0Point start = ui.view().camera().centre;
        ui.press("Return, Down, Down, Return");
        QCOMPARE(ruler.reading(), lengthText(0.5 * distance(toQt(start), toQt(ui.view().camera().centre))));
        QCOMPARE_NE(ruler.reading(), lengthText(0));
    }

    static void linkedViewsMoveTogether()
    {
        TestWindow ui("linked");
        QVERIFY(ui.open(slide()));
        ui.press("Alt+4, F6");
        const SlideView& first = ui.bench().views.view(0);
        QCOMPARE(&ui.view(), &ui.bench().views.view(1));
        QVERIFY(ui.open(writeSlide("other.tif", texture({3000, 3000}))));
        const auto shiftOfFirst = [&] {
            const Level0Point point = first.slidePointAt({});
            ui.drag({{100, 100}, {130, 120}});
            return first.camera().toScreen(first.size()).map(toQt(point)).toPoint();
        };
        QCOMPARE(shiftOfFirst(), QPoint());
        ui.press("Ctrl+Alt+S");
        QCOMPARE(shiftOfFirst(), QPoint(30, 20));
        ui.press("Alt+1");
        QCOMPARE(ui.document().name(), "other.tif");
    }

    static void fullScreenHidesThePanelsAndBringsThemBack()
    {
        TestWindow ui("full");
        QVERIFY(ui.open(slide()));
        ui.press("F11");
        QVERIFY(ui.window.isFullScreen() && !ui.find("Slides").isVisible());
        ui.press("Esc");
        QVERIFY(!ui.window.isFullScreen() && ui.find("Slides").isVisible());
    }
};

} // namespace

QTEST_MAIN(NavigationTest)
#include "navigation_test.moc"
