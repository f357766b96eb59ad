#include "core/annotation/strokes.h"
#include "core/annotation/wand.h"
#include "core/geometry/figure.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

#include <opencv2/geometry.hpp>
#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

ShapePtr shapeOf(const Geometry& geometry, bool isLocked = false)
{
    return shared({.id = newShapeId(), .geometry = geometry, .isLocked = isLocked});
}

double areaOf(const Edit& edit)
{
    return std::ranges::fold_left(edit, 0.0, [](double sum, const Shape& one) { return sum + one.geometry.area(); });
}

class GeometryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void areaAndContainmentAgreeWithOpenCv()
    {
        QVERIFY(rc::check([](unsigned seed) {
            std::mt19937 random(seed);
            const Geometry geometry = tidied(Form::Polygon, {{star(random, {.x = 500, .y = 500}, 50, 450, 200)}});
            std::vector<cv::Point2f> contour;
            for (const Level0Point& point : geometry.parts().front().front()) {
                contour.emplace_back(point.x, point.y);
            }
            RC_ASSERT(std::abs(geometry.area() - cv::contourArea(contour)) < 1);
            for (const Level0Point& probe : star(random, {.x = 500, .y = 500}, 0, 500, 50)) {
                const double depth = cv::pointPolygonTest(contour, cv::Point2d(probe.x, probe.y), true);
                RC_ASSERT(std::abs(depth) < 0.01 || geometry.contains(probe) == (depth > 0));
            }
        }));
    }

    static void anyScribbleBecomesValid()
    {
        QVERIFY(rc::check([](const std::vector<std::pair<uchar, uchar>>& points) {
            Level0Ring ring;
            for (const auto& [x, y] : points) {
                ring.push_back({.x = x / 7.0, .y = y / 3.0});
            }
            const Geometry geometry = tidied(Form::Polygon, {{ring}});
            RC_ASSERT(geometry.isEmpty() || Figure(geometry).isValid());
            RC_ASSERT(tidied(geometry) == geometry);
        }));
    }

    static void aBowTieKeepsBothHalves()
    {
        bool wasRepaired = false;
        QCOMPARE(tidied(Form::Polygon, {{{{.x = 0, .y = 0}, {.x = 10, .y = 10}, {.x = 10, .y = 0}, {.x = 0, .y = 10}}}},
                        &wasRepaired)
                     .area(),
                 50.0);
        QVERIFY(wasRepaired);
    }

    static void mergingSubtractingAndSplittingAccountForAllArea()
    {
        QVERIFY(rc::check([](unsigned seed) {
            std::mt19937 random(seed);
            const ShapePtr large = shapeOf(tidied(Form::Polygon, {{star(random, {}, 300, 500, 30)}}));
            const ShapePtr small = shapeOf(tidied(Form::Polygon, {{star(random, {.x = 280}, 50, 200, 20)}}));
            RC_ASSERT(std::abs(areaOf(mergeShapes({small, large})) - areaOf(subtractShapes({small, large})) -
                               small->geometry.area()) < 10);
            const Edit pieces =
                splitShapes({large, shapeOf({Form::Line, {{{{.x = -600, .y = 7}, {.x = 600, .y = 31}}}}})});
            RC_ASSERT(std::ranges::count_if(pieces, &Shape::exists) >= 2);
            RC_ASSERT(std::abs(areaOf(pieces) - large->geometry.area()) < 10);
        }));
    }

    static void holesAreMadeAndFilled()
    {
        const Shape ring =
            subtractShapes({shapeOf(rectangle(0, 0, 100, 100)), shapeOf(rectangle(40, 40, 20, 20))}).front();
        QCOMPARE(ring.geometry.area(), 9600.0);
        QVERIFY(!ring.geometry.contains({.x = 50, .y = 50}));
        QCOMPARE(areaOf(fillHoles({shared(ring)})), 10000.0);
    }

    static void growsShrinksAndSimplifies()
    {
        const ShapePtr square = shapeOf(rectangle(0, 0, 100, 100));
        COMPARE_NEAR(areaOf(growShapes({square}, 10)), 14314.0, 5.0);
        QCOMPARE(areaOf(growShapes({square}, -10)), 6400.0);
        std::mt19937 random(QTest::currentTestFunction()[0]);
        const ShapePtr rough = shapeOf(tidied(Form::Polygon, {{star(random, {}, 499, 501, 2000)}}));
        const Geometry smooth = simplifyShapes({rough}, 4).front().geometry;
        QCOMPARE_LT(smooth.vertexCount(), 100);
        COMPARE_NEAR(smooth.area() / rough->geometry.area(), 1.0, 0.01);
    }

    static void aLockedShapeIsLeftAlone()
    {
        const ShapePtr locked = shapeOf(rectangle(0, 0, 100, 100), true);
        VERIFY_CONTAINS(errorOf([&] { deleteShapes({locked}); }), "Locked");
        QCOMPARE(deleteShapes({locked, shapeOf(rectangle(0, 0, 5, 5))}).size(), 1U);
        QVERIFY(paintStrokeOnto({locked}, {}, rectangle(50, 50, 100, 100)).front().id != locked->id);
    }

    static void theWandStopsWhereTheTissueDoes()
    {
        Pixels image(800, 800, rgb(245, 245, 245));
        image(cv::Rect(300, 300, 200, 100)) = rgb(150, 70, 160);
        const Geometry region = wandRegion(Slide(writeSlide("wand.tif", image)), {.x = 400, .y = 350}, 250, 2);
        COMPARE_NEAR(region.area(), 20000.0, 2500.0);
    }
};

} // namespace

QTEST_GUILESS_MAIN(GeometryTest)
#include "geometry_test.moc"
