#include "core/annotation/annotation_file.h"
#include "core/base/files.h"
#include "core/geometry/figure.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

Annotations readText(const QString& name, const QByteArray& text, const FileFrame& frame = {})
{
    writeFile(scratch(name), text);
    return readAnnotations(scratch(name), frame);
}

Annotations through(const QString& name, const Annotations& annotations, const FileFrame& frame = {})
{
    writeAnnotations(scratch(name), annotations.shapes, annotations.classes, frame);
    return readAnnotations(scratch(name), frame);
}

Annotations randomAnnotations(unsigned seed)
{
    std::mt19937 random(seed);
    Annotations made;
    for (int index = 0; index < 8; ++index) {
        Shape shape = randomShape(random, {.x = 1000.0 * index});
        shape.id = newShapeId();
        made.classes.adopt(shape.className, qRgb(index, 20, static_cast<int>(seed % 256)));
        made.shapes.push_back(shared(shape));
    }
    return made;
}

QByteArray squareFeature(const QByteArray& more)
{
    return R"({"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[0,0],[10,0],[10,10],[0,10],[0,0]]]}, )" +
           more + '}';
}

class AnnotationFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void geoJsonKeepsEverything()
    {
        QVERIFY(rc::check([](unsigned seed) {
            const Annotations made = randomAnnotations(seed);
            const Annotations read = through("all.geojson", made);
            RC_ASSERT(haveSameContent(ShapeSet(made.shapes), ShapeSet(read.shapes)));
            for (const ShapeClass& one : made.classes.all()) {
                RC_ASSERT(read.classes.colourOf(one.name) == one.colour);
            }
        }));
    }

    static void asapKeepsAreasHolesClassesAndNames()
    {
        QVERIFY(rc::check([](unsigned seed) {
            Annotations made = randomAnnotations(seed);
            std::erase_if(made.shapes, [](const ShapePtr& one) { return !one->geometry.isArea(); });
            const Annotations read = through("areas.xml", made);
            RC_ASSERT(read.shapes.size() == made.shapes.size());
            for (const auto& [before, after] : std::views::zip(made.shapes, read.shapes)) {
                RC_ASSERT(std::abs(after->geometry.area() / before->geometry.area() - 1) < 1e-3);
                RC_ASSERT(after->geometry.parts().front().size() == before->geometry.parts().front().size());
                RC_ASSERT(after->className == before->className &&
                          (before->name.isEmpty() || after->name == before->name));
            }
        }));
    }

    static void anExclusionSparesTheIslandInItsHole()
    {
        const Geometry ring = Figure(rectangle(0, 0, 100, 100)).without(Figure(rectangle(20, 20, 60, 60))).toGeometry();
        const Annotations read =
            through("island.xml", {.shapes = {shared({.geometry = ring, .className = "Tumor"}),
                                              shared({.geometry = rectangle(40, 40, 10, 10), .className = "Tumor"})}});
        QCOMPARE(read.shapes.size(), 2U);
        QCOMPARE(areaOf(read.shapes), 6500.0);
    }

    static void saysWhatAsapCannotHold()
    {
        const ShapeList shapes{shared({.geometry = rectangle(0, 0, 9, 9), .note = "look again"})};
        VERIFY_CONTAINS(writeAnnotations(scratch("lossy.xml"), shapes, {}, {}).lines().join(' ').toLower(), "note");
    }

    static void readsEveryVersionOfQuPath_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("0.2")
            << '[' +
                   squareFeature(
                       R"("id": "PathAnnotationObject", "properties": {"classification": {"name": "Tumor", "colorRGB": -3670016}, "measurements": [{"name": "a", "value": 1}]})") +
                   ']';
        QTest::newRow("0.3") << squareFeature(
            R"("properties": {"object_type": "annotation", "classification": {"name": "Tumor", "colorRGB": -3670016}})");
        QTest::newRow("0.5")
            << R"({"type": "FeatureCollection", "features": [)" +
                   squareFeature(
                       R"("properties": {"objectType": "annotation", "classification": {"names": ["Tumor"], "color": [200, 0, 0]}, "measurements": {"a": "NaN"}})") +
                   "]}";
    }

    static void readsEveryVersionOfQuPath()
    {
        const QFETCH(QByteArray, text);
        const Annotations read = readText("qupath.GeoJSON", text);
        QCOMPARE(areaOf(read.shapes), 100.0);
        QCOMPARE(read.shapes.front()->className, "Tumor");
        QCOMPARE(read.classes.colourOf(QString("Tumor")), qRgb(200, 0, 0));
    }

    static void quPathCountsFromTheCornerOfTheBounds()
    {
        const FileFrame frame{.slide = SlideInfo{.levels = {{.size = {9000, 9000}}},
                                                 .bounds = {.x = 700, .y = 300, .width = 99, .height = 99}}};
        const Annotations read = readText("bounds.geojson", squareFeature(R"("properties": {})"), frame);
        QCOMPARE(read.shapes.front()->geometry.box().x, 700.0);
        QCOMPARE(through("again.geojson", read, frame).shapes.front()->geometry.box().y, 300.0);
        QVERIFY(!readFile(scratch("again.geojson"), 1 << 20).contains("710"));
    }

    static void readsImageScopeWithANegativeRegion()
    {
        const Annotations read =
            readText("scope.xml", R"(<Annotations><Annotation Name="Tumor" LineColor="255"><Regions>
        <Region Type="1"><Vertices><Vertex X="0" Y="0"/><Vertex X="100" Y="0"/><Vertex X="100" Y="100"/><Vertex X="0" Y="100"/></Vertices></Region>
        <Region Type="2" NegativeROA="1"><Vertices><Vertex X="40" Y="40"/><Vertex X="60,0" Y="60"/></Vertices></Region>
        </Regions></Annotation></Annotations>)");
        COMPARE_NEAR(areaOf(read.shapes), 10000 - 314.16, 1.0);
        QCOMPARE(read.classes.colourOf(QString("Tumor")), qRgb(255, 0, 0));
    }

    static void placesNdpaByTheSlidesOffset()
    {
        const QByteArray text = R"(<annotations><ndpviewstate><title>a</title><annotation type="circle" color="#00ff00">
        <x>150000</x><y>-20000</y><radius>5000</radius></annotation></ndpviewstate></annotations>)";
        const SlideInfo slide{
            .levels = {{.size = {2000, 1000}}},
            .mpp = Mpp::square(0.5),
            .properties = {{"hamamatsu.XOffsetFromSlideCentre", "100000"}, {"hamamatsu.YOffsetFromSlideCentre", "0"}}};
        const Level0Rect box = readText("a.ndpi.ndpa", text, {.slide = slide}).shapes.at(0)->geometry.box();
        QVERIFY(box == Level0Rect::around({.x = 1100, .y = 460}, 10));
        VERIFY_CONTAINS(errorOf([&] { readText("a.ndpa", text); }), "slide");
    }

    static void aBadFileNamesThePlace()
    {
        VERIFY_CONTAINS(errorOf([] { readText("cut.xml", "<ASAP_Annotations>\n<Annotations>\n<Annotation <"); }),
                        "cut.xml, line 3");
        VERIFY_CONTAINS(errorOf([] { readText("cut.geojson", "[\n{\n,"); }), "cut.geojson, line 3");
        VERIFY_CONTAINS(
            errorOf([] {
                readText("odd.geojson",
                         '[' + squareFeature("\"id\": 1") +
                             R"(, {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[["a", 1]]]}}])");
            }),
            "feature 2");
        VERIFY_CONTAINS(errorOf([] { readText("deep.geojson", QByteArray(1'000'000, '[')); }), "deep.geojson");
    }

    static void aTableKeepsFormulasAsText()
    {
        writeAnnotations(scratch("table.csv"), {shared({.geometry = rectangle(0, 0, 10, 20), .className = "=1+1"})}, {},
                         {.slide = SlideInfo{.levels = {{}}, .mpp = Mpp::square(0.5)}});
        VERIFY_CONTAINS(readFile(scratch("table.csv"), 1 << 20), ",'=1+1,Rectangle,50,30,");
    }

    static void realFilesKeepTheirAreaThroughBothFormats()
    {
        REQUIRE_REAL_DATA();
        const QStringList files =
            expandFolders({realData("annotations"), realData("camelyon16-scoring/annotations")}, annotationSuffixes());
        QCOMPARE(files.size(), 40);
        for (const QString& file : files) {
            const Annotations read = readAnnotations(file, {});
            const double after = areaOf(through("3.geojson", through("2.xml", through("1.geojson", read))).shapes);
            QVERIFY2(!read.shapes.empty() && std::abs(after - areaOf(read.shapes)) <= 1e-3 * after, qPrintable(file));
        }
    }
};

} // namespace

QTEST_GUILESS_MAIN(AnnotationFileTest)
#include "annotation_file_test.moc"
