#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/image/tiff_writer.h"
#include "core/job/parallel.h"
#include "core/slide/content_key.h"
#include "core/slide/open_source.h"
#include "core/slide/openslide_source.h"
#include "core/slide/slide.h"
#include "core/slide/tissue_mask.h"
#include "tests/support/fixtures.h"

#include <QColorSpace>
#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

void compareWithOpenSlide(const QString& path)
{
    const auto direct = openSource(path);
    const auto general = openWithOpenSlide(path);
    const auto typeOf = [](const TileSource& source) { return typeid(source).hash_code(); };
    QVERIFY(typeOf(*direct) != typeOf(*general));
    for (int index = 0; const Level& level : direct->info().levels) {
        const cv::Rect tiles = level.tilesOver({{}, level.size});
        for (int i = 0; i < tiles.area(); ++i) {
            const cv::Point tile(i % tiles.width, i / tiles.width);
            QCOMPARE(largestDifference(direct->readTile(index, tile), general->readTile(index, tile)), 0);
        }
        ++index;
    }
}

class SlideTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void directPathEqualsOpenSlide() { compareWithOpenSlide(writeSlide("direct.tif", texture({1400, 904}))); }

    static void directPathEqualsOpenSlideOnAperio()
    {
        REQUIRE_REAL_DATA();
        compareWithOpenSlide(realData("slides/CMU-1-Small-Region.svs"));
    }

    static void describesRealSlides_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("format");
        QTest::addColumn<bool>("hasScale");
        QTest::newRow("Aperio") << "CMU-1-Small-Region.svs" << "aperio" << true;
        QTest::newRow("JPEG 2000") << "tcga-cr-7395-01a-01-ts1.svs" << "aperio" << false;
        QTest::newRow("NDPI") << "test3-DAPI-2-(387).ndpi" << "hamamatsu" << true;
        QTest::newRow("DICOM") << "multi_frame_jpeg_camelyon_challenge_image.dcm" << "dicom" << true;
    }

    static void describesRealSlides()
    {
        REQUIRE_REAL_DATA();
        QFETCH(const QString, name);
        const Slide slide(realData("slides/" + name));
        QTEST(slide.info().format, "format");
        QTEST(slide.info().mpp.has_value(), "hasScale");
        QCOMPARE(std::max(slide.thumbnail(64).width(), slide.thumbnail(64).height()), 64);
        QCOMPARE(slide.unreadableTiles(), 0);
    }

    static void aColourProfileChangesTheDisplayAlone()
    {
        const QColorSpace wide(QColorSpace::DisplayP3);
        const QString path = scratch("profiled.tif");
        writeFile(path, encodePyramidTiff(texture({256, 256}), {.iccProfile = wide.iccProfile()}));
        const Slide slide(path);
        const Pixels stored = openWithOpenSlide(path)->readTile(0, {});
        QImage expected =
            viewAsImage(stored).copy().colorTransformed(wide.transformationToColorSpace(QColorSpace::SRgb));
        QCOMPARE_GT(largestDifference(viewAsPixels(expected), stored), 10);
        QCOMPARE_LE(largestDifference(slide.displayTile(0, {}), viewAsPixels(expected)), 2);
        QImage thumbnail = slide.thumbnail(256);
        QCOMPARE_LE(largestDifference(viewAsPixels(thumbnail), viewAsPixels(expected)), 2);
        QCOMPARE(slide.cachedDisplayTile(0, {}).data, slide.displayTile(0, {}).data);
        QCOMPARE(largestDifference(slide.read(slide.info().bounds, stored.size()).pixels, stored), 0);
    }

    static void readsAnyRegionAtAnyScale()
    {
        const Pixels image = texture({1300, 1100});
        writeImage(scratch("plain.png"), viewAsImage(image));
        const Slide slide(scratch("plain.png"));
        QVERIFY(!slide.info().mpp);
        QVERIFY(rc::check([&] {
            const double scale = *rc::gen::inRange(50, 390) / 100.0;
            const cv::Rect2d box(*rc::gen::inRange(100, 9000) / 10.0, *rc::gen::inRange(100, 8000) / 10.0, 64 * scale,
                                 48 * scale);
            const Region region =
                slide.read({.x = box.x, .y = box.y, .width = box.width, .height = box.height}, {64, 48});
            RC_ASSERT(largestDifference(region.pixels, resample(image, box, {64, 48})) <= 1);
        }));
    }

    static void threadsReadTheSamePixels()
    {
        const QString path = writeSlide("threads.tif", texture({1500, 1500}));
        const auto read = [](const Slide& slide, std::size_t index) {
            return slide
                .read({.x = 37.0 * static_cast<double>(index), .y = 100, .width = 700, .height = 700}, {300, 300})
                .pixels;
        };
        const Slide shared(path);
        std::vector<Pixels> results(24);
        parallelFor(results.size(), 8, [&](std::size_t index) { results[index] = read(shared, index); });
        const Slide alone(path);
        for (std::size_t index = 0; index < results.size(); ++index) {
            QCOMPARE(largestDifference(results[index], read(alone, index)), 0);
        }
    }

    static void theCacheDropsTheLeastRecentlyUsed()
    {
        TileCache cache(qsizetype{3} * 64 * 64 * 4);
        for (const int column : {0, 1, 2, 0, 3}) {
            cache.findOrMake({.tile = {column, 0}}, [] { return Region{.pixels = Pixels(64, 64)}; });
        }
        QCOMPARE(cache.bytes(), 3 * 64 * 64 * 4);
        QVERIFY(cache.find({.tile = {0, 0}}));
        QVERIFY(!cache.find({.tile = {1, 0}}));
    }

    static void aCorruptTileLeavesTheRestReadable()
    {
        const QString path = writeSlide("corrupt.tif", texture({768, 512}));
        corruptTile(path, {1, 1});
        const Slide slide(path);
        const Region region = slide.read(slide.info().bounds, slide.info().size());
        QVERIFY(region.unreadable == std::vector{cv::Rect(256, 256, 256, 256)});
        QCOMPARE(slide.unreadableTiles(), 1);
        // OpenSlide's own error state is permanent, and must not spread either.
        const auto general = openWithOpenSlide(path);
        QVERIFY(!errorOf([&] { general->readTile(0, {1, 1}); }).isEmpty());
        QCOMPARE(largestDifference(general->readTile(0, {2, 1}), region.pixels(cv::Rect(512, 256, 256, 256))), 0);
    }

    static void badFilesAreNamedWithTheCause_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        const Pixels image = texture({600, 600});
        const QByteArray tiff = readFile(writeSlide("whole.tif", image), 1 << 24);
        QTest::newRow("empty") << QByteArray() << "empty";
        QTest::newRow("text") << QByteArray("not a slide") << "not recognised";
        QTest::newRow("half a TIFF") << tiff.left(tiff.size() / 2) << "truncated";
        QTest::newRow("a TIFF without its end") << tiff.chopped(400) << "truncated";
        for (const char* suffix : {"png", "jpg"}) {
            writeImage(scratch("whole.") + suffix, viewAsImage(image));
            QTest::newRow(suffix) << readFile(scratch("whole.") + suffix, 1 << 24).chopped(5000) << "damaged";
        }
    }

    static void badFilesAreNamedWithTheCause()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, cause);
        writeFile(scratch("bad.svs"), content);
        const QString message = errorOf([] { const Slide slide(scratch("bad.svs")); });
        VERIFY_CONTAINS(message, scratch("bad.svs"));
        VERIFY_CONTAINS(message, cause);
    }

    static void aScreensResolutionIsNoScale()
    {
        QVERIFY(!Slide(writeSlide("72dpi.tif", texture({300, 300}), 25400 / 72.0)).info().mpp);
        COMPARE_NEAR(Slide(writeSlide("scaled.tif", texture({300, 300}), 0.263)).info().mpp.value_or(Mpp()).x, 0.263,
                     1e-6);
    }

    static void theKeyFollowsContentAndNotName()
    {
        const QString key = contentKey(Slide(writeSlide("one.tif", texture({500, 500}, 1))));
        QCOMPARE(contentKey(Slide(writeSlide("moved/other.tif", texture({500, 500}, 1)))), key);
        QCOMPARE_NE(contentKey(Slide(writeSlide("one.tif", texture({500, 500}, 2)))), key);
    }

    static void theMaskKeepsPaleTissueBesideDark()
    {
        Pixels overview = tissueOnGlass({400, 200}, {20, 20, 120, 160});
        overview(cv::Rect(250, 50, 100, 100)) = rgb(238, 224, 235);
        const cv::Mat1b mask = findTissue(overview, 16);
        QCOMPARE(cv::countNonZero(mask(cv::Rect(20, 20, 120, 160))), 120 * 160);
        QCOMPARE(cv::countNonZero(mask(cv::Rect(250, 50, 100, 100))), 100 * 100);
        QCOMPARE(cv::countNonZero(mask(cv::Rect(170, 0, 50, 200))), 0);
    }
};

} // namespace

QTEST_GUILESS_MAIN(SlideTest)
#include "slide_test.moc"
