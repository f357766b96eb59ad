#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "tests/support/fixtures.h"

#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

class ImageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void resamplesAsPillowDoes()
    {
        const Pixels source = readImage(fixture("texture.png"));
        QCOMPARE_LE(largestDifference(resample(source, {10.25, 7.5, 109.75, 94.25}, {37, 29}),
                                      readImage(fixture("texture_shrunk.png"))),
                    1);
        QCOMPARE_LE(largestDifference(resample(source, {20.5, 30, 30.5, 27.25}, {50, 44}),
                                      readImage(fixture("texture_enlarged.png"))),
                    1);
    }

    static void neighbouringBoxesJoinWithoutASeam()
    {
        const Pixels source = texture({400, 200});
        QVERIFY(rc::check([&] {
            const double scale = *rc::gen::inRange(30, 400) / 100.0;
            const double left = 20 + *rc::gen::inRange(0, 100) / 100.0;
            const int cut = *rc::gen::inRange(1, 60);
            const Pixels whole = resample(source, {left, 20, 60 * scale, 20 * scale}, {60, 20});
            const Pixels right =
                resample(source, {left + cut * scale, 20, (60 - cut) * scale, 20 * scale}, {60 - cut, 20});
            RC_ASSERT(largestDifference(whole.colRange(cut, 60), right) <= 1);
        }));
    }

    static void cutsTheCentreOfALargeImageAndMirrorsASmallOne()
    {
        const Pixels large = texture({140, 120});
        QCOMPARE(largestDifference(centreWindow(large, 1, 96), large(cv::Rect(22, 12, 96, 96))), 0);
        const Pixels small = texture({64, 64});
        const Pixels window = centreWindow(small, 1, 96);
        QCOMPARE(largestDifference(window(cv::Rect(16, 16, 64, 64)), small), 0);
        QVERIFY(window(40, 10) == small(24, 5) || window(40, 10) == small(24, 6));
    }

    static void laysTransparencyOverWhite()
    {
        QImage image(4, 4, QImage::Format_ARGB32);
        image.fill(QColor(0, 0, 0, 0));
        QVERIFY(image.save(scratch("clear.png")));
        QVERIFY(readImage(scratch("clear.png"))(1, 1) == rgb(255, 255, 255));
    }
};

} // namespace

QTEST_GUILESS_MAIN(ImageTest)
#include "image_test.moc"
