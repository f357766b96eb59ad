#include "core/base/files.h"
#include "core/evaluate/roc.h"
#include "core/image/image_file.h"
#include "tests/support/fixtures.h"

#include <QJsonArray>

using namespace histolens;
using namespace histolens::test;

namespace {

QJsonObject jsonIn(const QString& path)
{
    return QJsonDocument::fromJson(readFile(scratch(path), 1 << 24)).object();
}

QList<QByteArrayList> rowsIn(const QString& path)
{
    QList<QByteArrayList> rows;
    for (const QByteArray& line : readFile(scratch(path), 1 << 24).trimmed().split('\n')) {
        rows.append(line.split(','));
    }
    return rows;
}

QString markedSlide(const QString& name, double mpp = 1)
{
    Pixels image = tissueOnGlass({1400, 900}, {100, 100, 1000, 700});
    addMarker(image, {804, 404}, 24);
    return writeSlide(name, image, mpp, "patient Müller");
}

/// Of a table whose images lie in folders named 0 and 1.
double aucIn(const QString& table)
{
    std::vector<ScoredCase> cases;
    for (const QByteArrayList& row : rowsIn(table).mid(1)) {
        cases.push_back({.score = row.last().toDouble(), .positive = QFileInfo(row.first()).dir().dirName() == "1"});
    }
    return rocAuc(cases);
}

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void tellsItsVersionAndCommands()
    {
        QCOMPARE(runProgram({"--version"}).out, "histolens " HISTOLENS_VERSION "\n");
        VERIFY_CONTAINS(runProgram({"--help"}).out, "detect");
    }

    static void infoDescribesASlideWithoutNamingAnyone()
    {
        const Run run = runProgram({"info", markedSlide("info.tif", 0), "--json"});
        const QJsonObject info = QJsonDocument::fromJson(run.out).object();
        QCOMPARE(info["width"], 1400);
        QVERIFY(info["mpp"].isNull());
        QCOMPARE(info["levels"].toArray().size(), 3);
        QVERIFY(!run.out.contains("Müller"));
    }

    static void detectWritesItsFiles()
    {
        const Run run =
            runProgram({"detect", markedSlide("Fall 7.tif"), "--out", "found", "--model", markerModelPath(), "--json"});
        QCOMPARE(run.status, 0);
        QVERIFY(QJsonDocument::fromJson(run.out).isObject());
        QCOMPARE(QDir(scratch("found/Fall 7")).entryList(QDir::Files),
                 (QStringList{"detections.csv", "heatmap.tif", "lesions.geojson", "overview.png", "summary.json"}));
        QCOMPARE(rowsIn("found/Fall 7/detections.csv").size(), 1);
        QCOMPARE(rowsIn("found/Fall 7/detections.csv").first().mid(1), (QByteArrayList{"804", "404"}));
        QCOMPARE(jsonIn("found/Fall 7/lesions.geojson")["features"].toArray().size(), 1);
        const QJsonObject summary = jsonIn("found/Fall 7/summary.json");
        QCOMPARE(summary["candidates"], 1);
        QCOMPARE_GE(summary["analysed_mm2"].toDouble(), 0.7);
        QVERIFY(!QJsonDocument(summary).toJson().contains("Fall 7"));
    }

    static void aBadSlideFailsAloneAndEqualNamesDoNotClash()
    {
        markedSlide("cohort/a/node.tif");
        markedSlide("cohort/b/NODE.TIF");
        markedSlide("cohort/unscaled.tif", 0);
        const Run run = runProgram({"detect", "cohort", "missing.svs", "--out", "batch", "--model", markerModelPath()});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, "unscaled.tif: it states no believable scale");
        VERIFY_CONTAINS(run.errors, "missing.svs");
        QCOMPARE(findFiles(scratch("batch"), {"json"}).size(), 2);
        QCOMPARE(runProgram({"detect", "cohort/unscaled.tif", "--out", "batch", "--mpp", "1,0"}).status, 0);
    }

    static void aCorruptTileIsCountedAndTheRestScanned()
    {
        corruptTile(markedSlide("holed.tif"), {1, 1});
        const Run run = runProgram({"detect", "holed.tif", "--out", ".", "--model", markerModelPath()});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.errors, "unreadable");
        QCOMPARE(jsonIn("holed/summary.json")["unreadable_tiles"], 1);
        QCOMPARE(jsonIn("holed/summary.json")["candidates"], 1);
    }

    static void theViewerSaysWhyItCannotStart()
    {
        const Run missing = runProgram({"nothing.svs"});
        QCOMPARE(missing.status, 1);
        VERIFY_CONTAINS(missing.errors, "nothing.svs");
        const Run blind = runProgram({markedSlide("seen.tif")});
        QCOMPARE(blind.status, 1);
        VERIFY_CONTAINS(blind.errors, "no display");
    }

    static void anOptionBeforeItsCommandIsNotIgnored()
    {
        QCOMPARE_GT(runProgram({"--mpp", "0.5", "detect", markedSlide("early.tif"), "--out", "early"}).status, 0);
        QVERIFY(!QFile::exists(scratch("early")));
    }

    static void theDemoFindsItsThreeMetastases()
    {
        QCOMPARE(runProgram({"demo"}).status, 0);
        const QJsonObject summary = jsonIn("histolens-demo/synthetic-lymph-node/summary.json");
        QCOMPARE(summary["candidates"], 3);
        QCOMPARE(summary["slide"]["synthetic"], true);
        VERIFY_CONTAINS(summary["notice"].toString(), "only H&E-stained lymph nodes");
    }

    static void trainsAModelThatClassifiesUnseenImages()
    {
        for (int index = 0; index < 60; ++index) {
            Pixels patch = texture({96, 96}, index);
            if (index % 2 == 1) {
                addMarker(patch, {40 + index % 16, 48}, 12);
            }
            const char* split = std::array{"train", "valid", "unseen"}.at(index / 20);
            writeImage(scratch(QString("%1/%2/%3.png").arg(split).arg(index % 2).arg(index)), viewAsImage(patch));
        }
        const auto train = [](const QString& out) {
            return runProgram({"train", "--patches", "train", "--valid", "valid", "--mpp", "1", "--sets", "2", "2", "2",
                               "--steps", "150", "--batch", "8", "--threads", "1", "--out", out})
                .status;
        };
        QCOMPARE(train("own.safetensors"), 0);
        QCOMPARE(runProgram({"classify", "unseen", "--model", "own.safetensors", "--out", "scores.csv"}).status, 0);
        QCOMPARE(rowsIn("scores.csv").first(), (QByteArrayList{"path", "prob_0", "prob_1"}));
        for (const QByteArrayList& row : rowsIn("scores.csv").mid(1)) {
            QCOMPARE(row.last().toDouble() > 0.5, row.first().contains("/1/"));
        }
        QCOMPARE(train("again.safetensors"), 0);
        QVERIFY(*loadModel(scratch("again.safetensors")).weights == *loadModel(scratch("own.safetensors")).weights);
    }

    static void theBundledDetectorHoldsItsValidationScore()
    {
        REQUIRE_REAL_DATA();
        QCOMPARE(runProgram({"classify", realData("pcam/valid"), "--out", "valid.csv"}).status, 0);
        COMPARE_NEAR(aucIn("valid.csv"), loadModel().provenance["validation_auc"].toDouble(), 0.002);
    }

    static void refusesRealSlidesThatItCannotJudge()
    {
        REQUIRE_REAL_DATA();
        const Run run = runProgram({"detect", realData("slides"), "--out", "real"});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.errors, QRegularExpression(R"(\.dcm: .*too coarse)"));
        VERIFY_CONTAINS(run.errors, QRegularExpression(R"(ts1\.svs: .*no believable scale)"));
        VERIFY_CONTAINS(run.errors, QRegularExpression(R"(\.ndpi: .*fluorescence)"));
        QCOMPARE(findFiles(scratch("real"), {"json"}), {scratch("real/CMU-1-Small-Region/summary.json")});
    }
};

} // namespace

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
