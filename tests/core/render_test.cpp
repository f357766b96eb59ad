#include "core/image/image_file.h"
#include "core/render/camera.h"
#include "core/render/frame_renderer.h"
#include "core/render/magnification.h"
#include "core/render/tile_plan.h"
#include "tests/support/fixtures.h"

#include <QPainter>
#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

Camera anyCamera()
{
    return {.centre = {.x = 1.0 * *rc::gen::inRange(0, 200000), .y = 1.0 * *rc::gen::inRange(0, 100000)},
            .zoom = std::exp2(*rc::gen::inRange(-120, 40) / 10.0),
            .rotation = 1.0 * *rc::gen::inRange(-180, 180),
            .flipped = *rc::gen::arbitrary<bool>()};
}

bool isNear(QPointF a, QPointF b)
{
    return (a - b).manhattanLength() < 1e-4;
}

constexpr QSize view(643, 480);

struct Drawn {
    QImage image{view, QImage::Format_RGB32};
    QRegion blurred;
};

Drawn render(const Slide& slide, const QImage& thumbnail, const QTransform& toScreen)
{
    const HeatPicture heat;
    const MaxPyramid mask;
    Drawn frame;
    frame.image.fill(Qt::black);
    frame.blurred = renderFrame(frame.image, frame.image.rect(),
                                {.slide = slide,
                                 .thumbnail = thumbnail,
                                 .slideToScreen = toScreen,
                                 .adjuster = DisplayAdjuster(),
                                 .overlays = OverlayPainter(heat, mask, {}, toScreen, 1),
                                 .surround = Qt::black});
    return frame;
}

class RenderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void aCameraMapsBothWays()
    {
        QVERIFY(rc::check([] {
            const Camera camera = anyCamera();
            const QPointF screen(*rc::gen::inRange(0, 640), *rc::gen::inRange(0, 480));
            const Level0Point point = camera.slidePointAt(screen, view);
            RC_ASSERT(isNear(camera.toScreen(view).map(toQt(point)), screen));
            RC_ASSERT(
                isNear(camera.mirrored().toScreen(view).map(toQt(point)), {view.width() - screen.x(), screen.y()}));
            RC_ASSERT(Camera::fromJson(camera.toJson()) == camera);
        }));
    }

    static void aGlideKeepsThePointUnderTheCursor()
    {
        QVERIFY(rc::check([] {
            const Camera start = anyCamera();
            const QPointF cursor(*rc::gen::inRange(0, 640), *rc::gen::inRange(0, 480));
            const Level0Point point = start.slidePointAt(cursor, view);
            Camera end = start;
            end.zoom *= std::exp2(*rc::gen::inRange(-30, 30) / 10.0);
            const Camera between = start.towards(end.showing(point, cursor, view), *rc::gen::inRange(0, 101) / 100.0);
            RC_ASSERT(isNear(between.toScreen(view).map(toQt(point)), cursor));
        }));
    }

    static void aLinkedCameraMakesTheSameChangeOnTheScreen()
    {
        QVERIFY(rc::check([] {
            const Camera follower = anyCamera();
            const Camera before = anyCamera();
            Camera after = anyCamera();
            after.zoom = before.zoom * 1.5;
            after.centre = before.slidePointAt({100, 50}, view);
            const auto moved = [](const Camera& from, const Camera& to) {
                return to.toScreen(view).map(toQt(from.slidePointAt({30, 70}, view)));
            };
            RC_ASSERT(isNear(moved(before, after), moved(follower, follower.following(before, after))));
        }));
    }

    static void aFrameHasNoSeamsAndNoBlanks()
    {
        const Pixels image = texture({2400, 2400});
        writeImage(scratch("seams.png"), viewAsImage(image));
        for (const double rotation : {0.0, 31.0, 90.0, 180.0}) {
            const Slide slide(scratch("seams.png"));
            const Camera camera{.centre = {.x = 1031.3, .y = 1019.7}, .zoom = 0.83, .rotation = rotation};
            const QTransform toScreen = camera.toScreen(view);
            QImage expected(view, QImage::Format_RGB32);
            QPainter painter(&expected);
            painter.setRenderHint(QPainter::SmoothPixmapTransform);
            painter.setTransform(toScreen);
            painter.drawImage(QPointF(), viewAsImage(image));
            painter.end();

            const QImage thumbnail = viewAsImage(image).scaled(600, 600, Qt::KeepAspectRatio, Qt::SmoothTransformation);
            Drawn early = render(slide, thumbnail, toScreen);
            QCOMPARE(early.blurred, QRegion(early.image.rect()));
            QCOMPARE_LE(largestDifference(viewAsPixels(early.image), viewAsPixels(expected)), 45);

            for (const TileAddress& address : missingTiles(slide, toScreen, expected.rect())) {
                slide.displayTile(address.level, address.tile);
            }
            Drawn sharp = render(slide, thumbnail, toScreen);
            QVERIFY(sharp.blurred.isEmpty());
            QCOMPARE_LE(largestDifference(viewAsPixels(sharp.image), viewAsPixels(expected)), 5);
        }
    }

    static void guessesLieAheadOfTheMotion()
    {
        const Slide slide(writeSlide("ahead.tif", Pixels(3000, 3000, rgb(200, 100, 200))));
        const QTransform toScreen = Camera{.centre = {.x = 1536, .y = 1536}}.toScreen(view);
        const auto meanColumn = [&](QPointF motion) {
            std::vector<int> columns;
            for (const TileAddress& address : likelyTiles(slide, toScreen, {{}, view}, motion)) {
                if (address.level == 0) {
                    columns.push_back(address.tile.x);
                }
            }
            return cv::mean(columns)[0];
        };
        QCOMPARE_GT(meanColumn({-9, 0}), meanColumn({9, 0}) + 0.5);
    }

    static void oneStainAloneDropsTheOther()
    {
        const auto stained = [](double haematoxylin, double eosin) {
            const auto light = [&](double h, double e) {
                return cv::saturate_cast<uchar>(255 * std::exp(-haematoxylin * h - eosin * e));
            };
            return Pixels(1, 1, rgb(light(0.651, 0.070), light(0.701, 0.991), light(0.290, 0.110)));
        };
        for (const auto stain : {DisplayAdjustment::Stain::Haematoxylin, DisplayAdjustment::Stain::Eosin}) {
            const Pixels both = stained(0.9, 0.6);
            DisplayAdjuster({.stain = stain}).apply(both);
            QCOMPARE_LE(
                largestDifference(both, stain == DisplayAdjustment::Stain::Eosin ? stained(0, 0.6) : stained(0.9, 0)),
                3);
        }
    }

    static void readsAZoomAsUsersTypeIt()
    {
        const SlideInfo info{.mpp = Mpp::square(0.25)};
        for (const char* text : {"20", "20x", " 20 X ", "x20", "20×", "0.5 µm/px", "0,5um", "0.5 mpp", "50%", "20,0"}) {
            QVERIFY2(parseZoom(info, text) == 0.5, text);
        }
        for (const char* text : {"", "0", "-5", "twenty", "1.2.3", "20 mm"}) {
            QVERIFY2(!parseZoom(info, text), text);
        }
        QVERIFY(!parseZoom({}, "20x"));
    }
};

} // namespace

QTEST_GUILESS_MAIN(RenderTest)
#include "render_test.moc"
