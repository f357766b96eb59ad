#include "core/annotation/shape.h"
#include "core/base/files.h"
#include "core/render/opened_slide.h"
#include "core/report/case_facts.h"
#include "core/review/case_grouping.h"
#include "core/review/review_store.h"
#include "core/slide/stain.h"
#include "tests/support/fixtures.h"

using namespace histolens;
using namespace histolens::test;

namespace {

CaseSlide slideOf(const QStringList& nodes, const QList<double>& sizes, bool isReviewed = true)
{
    CaseSlide slide{.record = {.path = "node " + nodes.join('+') + ".tif"},
                    .review = {.placement = Placement{.caseName = "a", .nodes = nodes}}};
    for (const double size : sizes) {
        slide.review.put({.id = newShapeId(), .sizeMm = size, .verdict = Verdict::Confirmed});
    }
    slide.review.completion = isReviewed ? std::optional(Completion()) : std::nullopt;
    return slide;
}

/// One reviewed slide for each node, with a lesion of that size, or none for 0.
Case caseOf(const QList<double>& sizes)
{
    Case made{.name = "a"};
    for (const double size : sizes) {
        made.slides.push_back(slideOf({QString::number(made.slides.size())}, size > 0 ? QList{size} : QList<double>()));
    }
    return made;
}

Workspace prepared(const QString& name)
{
    const Workspace workspace(scratch(name));
    workspace.prepare();
    return workspace;
}

QString smallSlide(const QString& name)
{
    return writeSlide(name, texture({300, 300}, static_cast<int>(qHash(name) % 100'000)));
}

class StagingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void classesALesion_data()
    {
        QTest::addColumn<double>("sizeMm");
        QTest::addColumn<bool>("hasManyCells");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("text");
        QTest::newRow("tiny") << 0.004 << false << "itc" << "0.004 mm";
        QTest::newRow("at 0.2") << 0.2 << false << "itc" << "0.20 mm";
        QTest::newRow("just over 0.2") << 0.201 << false << "micro" << "0.201 mm";
        QTest::newRow("over 200 cells") << 0.15 << true << "micro" << "0.15 mm";
        QTest::newRow("at 2") << 2.0 << true << "micro" << "2.00 mm";
        QTest::newRow("just over 2") << 2.001 << false << "macro" << "2.001 mm";
    }

    static void classesALesion()
    {
        const QFETCH(double, sizeMm);
        const QFETCH(bool, hasManyCells);
        QTEST(codeOf(classOfLesion(sizeMm, hasManyCells)), "code");
        QTEST(sizeText(sizeMm), "text");
    }

    static void suggestsACategory_data()
    {
        QTest::addColumn<QList<double>>("sizes");
        QTest::addColumn<QString>("stage");
        QTest::addColumn<bool>("isOutside");
        using Sizes = QList<double>;
        QTest::newRow("nothing") << Sizes(5, 0) << "pN0" << false;
        QTest::newRow("isolated cells") << Sizes(5, 0.2) << "pN0(i+)" << false;
        QTest::newRow("one micro") << Sizes{0.1, 0.21, 0, 0, 0} << "pN1mi" << false;
        QTest::newRow("micro in all") << Sizes(5, 2) << "pN1mi" << false;
        QTest::newRow("one macro") << Sizes{2.01, 0, 0, 0, 0} << "pN1" << false;
        QTest::newRow("three positive, and cells that do not count") << Sizes{3, 1, 1, 0.1, 0.2} << "pN1" << false;
        QTest::newRow("four positive with one macro") << Sizes{3, 1, 1, 1, 0} << "pN2" << false;
        QTest::newRow("nine") << Sizes(9, 3) << "pN2" << true;
        QTest::newRow("ten") << Sizes(10, 3) << "" << true;
        QTest::newRow("one node") << Sizes{0} << "pN0" << true;
    }

    static void suggestsACategory()
    {
        const QFETCH(QList<double>, sizes);
        const Staging staging = stageOf(caseOf(sizes));
        QTEST(staging.stage(), "stage");
        QTEST(staging.reasons.join(' ').contains("outside"), "isOutside");
    }

    static void onlyTheLargestConfirmedLesionCounts()
    {
        Case studied{.slides = {slideOf({"1"}, {1.5, 1.5})}};
        for (const Verdict verdict : {Verdict::Undecided, Verdict::Deferred, Verdict::Rejected}) {
            studied.slides[0].review.decisions.push_back({.sizeMm = 5, .verdict = verdict});
        }
        QCOMPARE(stageOf(studied).stage(), "pN1mi");
    }

    static void slidesOfOneNodeCountOnce()
    {
        const Staging staging = stageOf({.slides = std::vector(4, slideOf({"1"}, {3}))});
        QCOMPARE(staging.nodes.size(), 1U);
        QCOMPARE(staging.stage(), "pN1");
    }

    static void noCategoryUntilSomeoneSaysWhichNodeIsWhich()
    {
        QCOMPARE(stageOf({.slides = {slideOf({"1"}, {3}), slideOf({}, {})}}).category, "");
        Case studied{.slides = {slideOf({"1", "2"}, {3})}};
        QCOMPARE(stageOf(studied).category, "");
        studied.slides[0].review.decisions[0].node = "2";
        QCOMPARE(stageOf(studied).stage(), "pN1");
        QCOMPARE(stageOf(studied).nodes[0].text(), "Negative");
    }

    static void anIncompleteSlideIsNeverNegativeAndExportsNoStage()
    {
        Case studied = caseOf({1, 0, 0, 0});
        studied.slides.push_back(slideOf({"9"}, {}, false));
        QCOMPARE(stageOf(studied).text(), "At least pN1mi");
        QCOMPARE(stageOf(studied).nodes.back().text(), "Incomplete");
        const QJsonObject facts = describeCase(studied);
        QVERIFY(facts["stage"].isNull() && facts["nodes"][4]["class"].isNull());
        QCOMPARE(stageTable({facts, describeCase(caseOf({1}))}), "patient,stage\na.zip,pN1mi\nnode 0.tif,micro\n");
    }

    static void namesInOneFolderGroupByThemselves()
    {
        const Workspace workspace = prepared("names");
        const QString first = smallSlide("a/patient_004_node_0.tif");
        for (const char* name :
             {"a/Patient_004_Node_01_level2.tif", "a/patient_004_node_0_mask.tif", "a/patient_005_node_0.tif"}) {
            smallSlide(name);
        }
        writeFile(scratch("a/patient_004_node_2.tif"), "damaged");
        placeSlides(workspace, casesByName({first, smallSlide("b/patient_004_node_0.tif")}), Placing::OnlyNew, {});
        const std::vector<Case> cases = loadCases(workspace);
        QCOMPARE(cases.size(), 2U);
        QCOMPARE(cases[0].slides.size(), 3U);
        QCOMPARE(cases[0].slides[1].review.nodes(), QStringList{"1"});
        QCOMPARE(cases[1].name, "patient_004 (b)");

        smallSlide("a/patient_004_node_2.tif");
        placeSlides(workspace, casesByName({first}), Placing::OnlyNew, {});
        QCOMPARE(loadCases(workspace)[0].slides.size(), 3U);
        QVERIFY(!loadCases(workspace)[0].slides[2].record.size.empty());
    }

    static void readsACaseListAsASpreadsheetSavesIt()
    {
        smallSlide("list/Öl.tif");
        smallSlide("list/b.tif");
        writeFile(scratch("list/cases.csv"),
                  "Our cases\n\nCase;Slide;Node;Stain\nMüller;öl;1;HE\nMüller;öl;2.0;\nMüller;b.tif;01;CK7\n");
        const Workspace workspace = prepared("listed");
        placeSlides(workspace, readCaseList(scratch("list/cases.csv")), Placing::Replace, {});
        const Case read = loadCases(workspace).at(0);
        QCOMPARE(stageOf(read).nodes.size(), 2U);
        QCOMPARE(stageOf(read).nodes[1].name, "2");
        QCOMPARE(std::ranges::count_if(read.slides, &SlideReview::isHe, &CaseSlide::review), 1);

        writeFile(scratch("list/bad.csv"), "case,slide\na,b.tif\na,c.tif\n");
        VERIFY_CONTAINS(errorOf([] { readCaseList(scratch("list/bad.csv")); }), "line 3");
    }

    static void tellsHeFromAnImmunostain()
    {
        QVERIFY(looksLikeHe(tissueOnGlass({300, 300}, {50, 50, 100, 100})));
        Pixels immunostain(100, 100, rgb(170, 180, 215));
        immunostain.rowRange(0, 30) = rgb(140, 95, 60);
        QVERIFY(!looksLikeHe(immunostain));
        REQUIRE_REAL_DATA();
        for (const char* name : {"slides/CMU-1-Small-Region.svs", "slides/tcga-cr-7395-01a-01-ts1.svs"}) {
            OpenedSlide opened = openSlide(realData(name), {});
            QVERIFY2(looksLikeHe(viewAsPixels(opened.thumbnail)), name);
        }
    }
};

} // namespace

QTEST_GUILESS_MAIN(StagingTest)
#include "staging_test.moc"
