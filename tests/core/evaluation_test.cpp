#include "core/base/files.h"
#include "core/base/json_file.h"
#include "core/evaluate/evaluation.h"
#include "tests/support/cohort.h"
#include "tests/support/fixtures.h"
#include <QJsonArray>

using namespace histolens;
using namespace histolens::test;

namespace {

EvaluateOptions smallChallenge(const QString& name)
{
    // 2 lesions and isolated cells. At 0.243 µm/px, 37.5 µm is 154 px.
    writeOutlines(name + "/truth/test_001.xml",
                  {{"_0", {1000, 1000, 2000, 2000}}, {"_0", {8000, 1000, 2000, 2000}}, {"_0", {1000, 8000, 100, 100}}});
    writeFile(scratch(name + "/found/Test_001.csv"), "0.9,3100,2000\n0.8,2000,2000\n0.7,3250,2000\n0.95,1050,8050\n");
    writeFile(scratch(name + "/found/test_002.csv"), "p;x;y\n0,99;500;500\n");
    writeFile(scratch(name + "/reference.csv"), "Test_001,Tumor,IDC,Macro\nTest_002,Normal,None,None\n");
    return {.detections = scratch(name + "/found"),
            .truth = {.annotations = scratch(name + "/truth"), .reference = scratch(name + "/reference.csv")},
            .mpp = 0.243};
}

class EvaluationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void matchesTheOrganisers()
    {
        REQUIRE_REAL_DATA();
        const QDir data(realData("camelyon16-scoring"));
        const QJsonValue scores = jsonOf(runProgram({"evaluate", "--detections", data.filePath("detections"),
                                                     "--annotations", data.filePath("annotations"), "--reference",
                                                     data.filePath("reference.csv"), "--mpp", "0.243", "--json"}));
        const QJsonValue expected = readJsonFile(data.filePath("expected.json"), 1);
        for (const char* key : {"froc", "auc", "lesions", "isolated_tumour_cells", "slides"}) {
            COMPARE_NEAR(scores[key].toDouble(), expected[key].toDouble(), 1e-4);
        }
        for (int rate = 0; rate < 6; ++rate) {
            COMPARE_NEAR(scores["sensitivities"][rate].toDouble(), expected["sensitivities"][rate].toDouble(), 1e-4);
        }
        QVERIFY(scores["froc_interval"][0].toDouble() < 0.66 && scores["froc_interval"][1].toDouble() > 0.73);
        QCOMPARE(readReference(realData("tables/camelyon16-reference.csv")).size(), 399);
    }

    static void countsHitsMissesAndIsolatedCells()
    {
        const Evaluation result = evaluate(smallChallenge("small"), {});
        QCOMPARE(std::tuple(result.slides, result.lesions, result.isolated), std::tuple(2, 2, 1));
        QCOMPARE(Froc::sensitivities(result.froc.curve), (std::array{0.0, 0.5, 0.5, 0.5, 0.5, 0.5}));
        QCOMPARE(result.auc.value, 0.0);
        QCOMPARE(result.missed.size(), 1U);
        COMPARE_NEAR(result.missed[0].place.x, 9000, 100);
        QCOMPARE(result.falsePositives.size(), 2U);
        QCOMPARE(result.falsePositives[1].place.x, 3250.0);
    }

    static void readsTheReferenceWithAHeaderAndBothSplits()
    {
        const EvaluateOptions options = smallChallenge("header");
        writeFile(options.truth.reference, "image,type,class,center\ntumor_001.tif,tumor,micro,0\ntest_001.tif,tumor,"
                                           "macro,0\ntest_002.tif,normal,negative,1\n");
        const Evaluation result = evaluate(options, {});
        QCOMPARE(result.slides, 2);
        VERIFY_CONTAINS(result.notices.join(' '), "training split");
    }

    static void omitsNothingInSilence()
    {
        EvaluateOptions options = smallChallenge("gaps");
        const auto error = [&] { return errorOf([&] { evaluate(options, {}); }); };
        writeFile(scratch("gaps/found/other.csv"), QByteArray());
        QCOMPARE(evaluate(options, {}).leftOut, QStringList{"other"});
        writeFile(scratch("gaps/found/test_002.csv"), "0.5,10\n0.4,10,10\n");
        VERIFY_CONTAINS(error(), "test_002.csv, line 1");
        writeFile(scratch("gaps/found/test_002.csv"), "0.5,\"12,345\",10\n");
        VERIFY_CONTAINS(error(), "thousands separators");
        QVERIFY(QFile::remove(scratch("gaps/found/test_002.csv")));
        VERIFY_CONTAINS(error(), "there is no result for test_002");
        options = smallChallenge("gaps");
        options.mpp.reset();
        VERIFY_CONTAINS(error(), "--mpp");
    }
};

} // namespace

QTEST_GUILESS_MAIN(EvaluationTest)
#include "evaluation_test.moc"
