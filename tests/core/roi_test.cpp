#include "core/annotation/annotation_file.h"
#include "core/base/files.h"
#include "core/geometry/figure.h"
#include "core/roi/export_rois.h"
#include "core/roi/roi_folder.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

using namespace histolens;
using namespace histolens::test;

namespace {

RoiSource sourceWith(const ShapeList& shapes, QChar key = 'a')
{
    const auto slide = std::make_shared<const Slide>(writeSlide("Meier.tif", texture({1600, 1200}), 0.5));
    return {.slide = slide, .key = "1-" + QString(32, key), .mpp = Mpp::square(0.5), .shapes = shapes};
}

ShapePtr region(const Geometry& geometry, const QString& className = "Tumor")
{
    return shared({.geometry = geometry, .className = className});
}

std::vector<ManifestRow> exported(const QString& folder, const RoiSource& source, const RoiOptions& options)
{
    exportRois(source, options, scratch(folder), {});
    return RoiFolder(scratch(folder)).rows();
}

class RoiTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void aRegionHasTheSlidesPixelsAndAnAlignedMask()
    {
        const Geometry ring =
            Figure(rectangle(100, 200, 300, 200)).without(Figure(rectangle(150, 250, 50, 50))).toGeometry();
        const RoiSource source = sourceWith({region(ring)});
        const ManifestRow row = exported("whole", source, {.blanksOutside = true}).at(0);
        QVERIFY(row.box == ring.box() && row.mpp == 0.5);
        const QImage image(scratch("whole/" + row.path));
        const QImage mask(scratch("whole/" + row.mask));
        const QImage slide = QImage(scratch("Meier.tif")).copy(100, 200, 300, 200);
        QCOMPARE(mask.size(), slide.size());
        for (int y = 0; y < 200; ++y) {
            for (int x = 0; x < 300; ++x) {
                const bool isInside = !QRect(50, 50, 50, 50).contains(x, y);
                QCOMPARE(qGray(mask.pixel(x, y)), isInside ? 1 : 0);
                COMPARE_NEAR(qGreen(image.pixel(x, y)), isInside ? qGreen(slide.pixel(x, y)) : 255, 1);
            }
        }
        QVERIFY(!readFile(scratch("whole/manifest.csv"), 1 << 20).contains("Meier"));
    }

    static void tilesFollowTheScaleAndTheCoverage()
    {
        const RoiSource source = sourceWith({region(rectangle(0, 0, 640 + 32, 256))});
        const RoiOptions options{.mpp = 1, .tilePx = 64, .format = "jpg"};
        const std::vector<ManifestRow> rows = exported("tiles", source, options);
        QCOMPARE(rows.size(), 10U);
        QCOMPARE(rows[0].box.width, 128.0);
        QCOMPARE(QImage(scratch("tiles/" + rows[0].path)).size(), QSize(64, 64));
        QCOMPARE(previewRois(source, options, {}).images, 10);
        QCOMPARE(previewRois(source, {.mpp = 1, .tilePx = 64, .minCoverage = 0.2}, {}).images, 12);
    }

    static void modelMadeShapesStayOut()
    {
        const ShapePtr guess =
            shared({.geometry = rectangle(0, 0, 500, 500), .className = "Tumor", .isModelMade = true});
        const std::vector<ManifestRow> rows =
            exported("guess", sourceWith({guess, region(rectangle(0, 0, 64, 64))}), {.tilePx = 64});
        QCOMPARE(rows.size(), 1U);
    }

    static void oddClassesStayNames()
    {
        const std::vector<ManifestRow> rows = exported(
            "odd/out", sourceWith({region(rectangle(0, 0, 20, 20), "../x"), region(rectangle(40, 0, 20, 20), "=1+1")}),
            {});
        QCOMPARE((QSet{rows.at(0).className, rows.at(1).className}), (QSet<QString>{"../x", "=1+1"}));
        QCOMPARE(QDir(scratch("odd/out/images")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 2);
        VERIFY_CONTAINS(readFile(scratch("odd/out/manifest.csv"), 1 << 20), ",'=1+1,");
    }

    static void nothingIsOverwrittenUnasked()
    {
        const ShapeList shapes{region(rectangle(0, 0, 128, 64))};
        exported("again", sourceWith(shapes), {.tilePx = 64});
        QCOMPARE(exported("again", sourceWith(shapes, 'b'), {}).size(), 3U);
        VERIFY_CONTAINS(errorOf([&] { exported("again", sourceWith(shapes), {}); }), "already");
        QCOMPARE(exported("again", sourceWith(shapes), {.overwrites = true}).size(), 2U);
        QCOMPARE(findFiles(scratch("again"), {"png"}).size(), 4);
    }

    static void aHugeRegionBecomesAPyramidWithItsScale()
    {
        const ManifestRow row =
            exported("huge", sourceWith({region(rectangle(0, 0, 1100, 1000))}), {.mpp = 0.0625, .format = "jpg"}).at(0);
        const Slide pyramid(scratch("huge/" + row.path));
        QCOMPARE(pyramid.info().size(), cv::Size(8800, 8000));
        QVERIFY(pyramid.info().levels.size() > 2);
        COMPARE_NEAR(pyramid.info().mpp.value_or(Mpp()).x, 0.0625, 1e-5);
    }

    static void theCommandLineConvertsExportsAndTrains()
    {
        writeAnnotations(scratch("train.xml"),
                         {region(rectangle(0, 0, 768, 768)), region(rectangle(768, 0, 768, 768), "Normal")}, {}, {});
        QCOMPARE(runProgram({"convert", "train.xml", "train.geojson"}).status, 0);
        for (const int seed : {1, 2, 3}) {
            const QString slide = writeSlide(QString("train%1.tif").arg(seed), texture({1600, 800}, seed), 0.5);
            const Run run = runProgram({"export-rois", slide, "--annotations", "train.geojson", "--out", "set",
                                        "--tile", "96", "--out-mpp", "1"});
            QVERIFY2(run.out.contains("32 images"), qPrintable(run.errors));
        }
        const Run run = runProgram({"train", "--patches", "set", "--out", "own.safetensors", "--steps", "3"});
        QVERIFY2(run.status == 0, qPrintable(run.errors));
        QCOMPARE(loadModel(scratch("own.safetensors")).mpp, 1.0);
    }
};

} // namespace

QTEST_GUILESS_MAIN(RoiTest)
#include "roi_test.moc"
