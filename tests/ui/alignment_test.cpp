#include "core/image/image_file.h"
#include "tests/support/test_window.h"

#include <QtWidgets>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

using namespace histolens;
using namespace histolens::test;

namespace {

Pixels grab(TestWindow& ui)
{
    QImage image = ui.settle() ? ui.view().grab().toImage().convertToFormat(QImage::Format_RGB32) : QImage();
    return viewAsPixels(image).clone();
}

/// In logical pixels, and only near `around`, which keeps the legend and the overview out.
QPointF centreOf(const cv::Mat1b& mask, QPointF around)
{
    const double scale = qApp->devicePixelRatio();
    const cv::Rect near(cv::Rect2d((around.x() - 110) * scale, (around.y() - 110) * scale, 220 * scale, 220 * scale));
    const cv::Moments moments = cv::moments(mask(near), true);
    return QPointF(near.x + 0.5 + moments.m10 / moments.m00, near.y + 0.5 + moments.m01 / moments.m00) / scale;
}

cv::Mat1b changed(const Pixels& a, const Pixels& b)
{
    cv::Mat1b same;
    cv::Mat difference;
    cv::absdiff(a, b, difference);
    cv::inRange(difference, cv::Scalar::all(0), cv::Scalar::all(8), same);
    return ~same;
}

class AlignmentTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void init() { useScratchHome(); }

    static void overlaysLieOnTheirTissue()
    {
        const Level0Point marker{.x = 2312, .y = 1416};
        Pixels image = texture({2600, 1700});
        addMarker(image, cv::Point2d(marker.x, marker.y), 48);
        TestWindow ui("aligned");
        QVERIFY(ui.open(writeSlide("marked.tif", image, 0.5)));
        QVERIFY(ui.scan());
        ui.press("C, E, D");
        for (const Camera turned : {Camera{.zoom = 1}, Camera{.zoom = 0.4, .rotation = 37},
                                    Camera{.zoom = 0.7, .rotation = -120, .flipped = true}}) {
            const QPointF place(260, 240);
            ui.view().navigator().moveTo(turned.showing(marker, place, ui.view().size()), Navigator::Motion::AtOnce);
            const Pixels bare = grab(ui);
            cv::Mat1b green;
            cv::inRange(bare, cv::Scalar(0, 150, 0, 0), cv::Scalar(100, 255, 100, 255), green);
            QCOMPARE_LE(QLineF(centreOf(green, place), place).length(), 1);
            for (const char* layer : {"C", "E", "D"}) {
                ui.press(layer);
                QCOMPARE_LE(QLineF(centreOf(changed(bare, grab(ui)), place), place).length(), 1.5);
                ui.press(layer);
            }
        }
    }

    static void aDraggedFrameEqualsOneDrawnAfresh()
    {
        Pixels image = tissueOnGlass({3000, 2400}, {900, 800, 900, 800});
        addMarker(image, {1300, 1200}, 60);
        TestWindow ui("dragged");
        QVERIFY(ui.open(writeSlide("dragged.tif", image)));
        QVERIFY(ui.scan());
        ui.press("], -");
        for (const QPoint step : {QPoint(46, 30), QPoint(-90, 14), QPoint(8, -64)}) {
            QVERIFY(ui.settle());
            ui.drag({{300, 300}, QPoint(300, 300) + step});
        }
        const Pixels dragged = grab(ui);
        ui.press("H, H");
        const cv::Mat1b differs = changed(dragged, grab(ui));
        // A pixel on an edge may round the other way.
        QCOMPARE_LE(cv::countNonZero(differs), differs.size().area() / 1000);
    }

    static void showsEveryPixelThatTheScreenCan()
    {
        Pixels lines(2000, 2000, rgb(255, 255, 255));
        for (int x = 0; x < lines.cols; x += 2) {
            lines.col(x) = rgb(0, 0, 0);
        }
        writeImage(scratch("lines.png"), viewAsImage(lines));
        TestWindow ui("sharp");
        QVERIFY(ui.open(scratch("lines.png")));
        const Camera onePixelEach{.zoom = 1 / qApp->devicePixelRatio()};
        ui.view().navigator().moveTo(onePixelEach.showing({.x = 300, .y = 300}, {}, ui.view().size()),
                                     Navigator::Motion::AtOnce);
        const cv::Rect middle(100, 200, 400, 100);
        QCOMPARE_LE(largestDifference(grab(ui)(middle), lines(middle + cv::Point(300, 300))), 2);
    }
};

} // namespace

QTEST_MAIN(AlignmentTest)
#include "alignment_test.moc"
