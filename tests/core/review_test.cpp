#include "core/geometry/figure.h"
#include "core/review/corrections.h"
#include "core/review/leads.h"
#include "core/review/review_store.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

constexpr Mpp micron{.x = 1, .y = 1};

ReviewItem lead(const Geometry& outline, double weight = 1)
{
    return {.id = newShapeId(),
            .outline = outline,
            .claim = outline,
            .peak = outline.box().centre(),
            .weight = weight,
            .sizeMm = extentMm(outline, micron)};
}

qsizetype undecidedAmong(const ReviewItems& leads, const SlideReview& review)
{
    return std::ranges::count(listItems(leads, review, micron), Verdict::Undecided, &ReviewItem::verdict);
}

class ReviewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void aCandidateIsUndecidedOnlyIfItReachesBeyondTheDecisions()
    {
        SlideReview review;
        Corrections{.review = review, .mpp = micron}.decide(lead(rectangle(0, 0, 300, 400)), Verdict::Rejected);
        QCOMPARE(undecidedAmong({lead(rectangle(0, 0, 300, 400)), lead(rectangle(50, 50, 99, 99)),
                                 lead(rectangle(0, 0, 305, 400))},
                                review),
                 0);
        QCOMPARE(undecidedAmong({lead(rectangle(0, 0, 330, 400))}, review), 1);
    }

    static void confirmingFreezesTheOutlineUntilALargerOneIsConfirmed()
    {
        SlideReview review;
        const Corrections corrections{.review = review, .mpp = micron};
        corrections.decide(lead(rectangle(0, 0, 300, 400)), Verdict::Confirmed);
        QCOMPARE(listItems({lead(rectangle(9, 9, 30, 40))}, review, micron).at(0).sizeMm, 0.5);
        const ReviewItem larger = lead(rectangle(0, 0, 600, 800));
        corrections.decide(larger, Verdict::Rejected);
        QCOMPARE(review.lesions().at(0).sizeMm, 0.5);
        corrections.decide(larger, Verdict::Confirmed);
        QCOMPARE(review.lesions().size(), 1U);
        QCOMPARE(review.lesions().at(0).sizeMm, 1.0);
    }

    static void correctedCandidatesDoNotComeBack()
    {
        SlideReview review;
        const Corrections corrections{.review = review, .mpp = micron};
        const ReviewItems leads{lead(rectangle(0, 0, 600, 400)), lead(rectangle(700, 0, 50, 400)),
                                lead(rectangle(5000, 0, 50, 50))};
        ReviewItem item =
            corrections.trim(corrections.decide(leads[0], Verdict::Confirmed), rectangle(-9, -9, 459, 500));
        QCOMPARE(item.outline.area(), 150.0 * 400);
        item = corrections.mergeWithNearest(item, leads);
        QCOMPARE(item.sizeMm, 0.5);
        QCOMPARE(undecidedAmong(leads, review), 1);
        corrections.split(item, {Form::Line, {{{{.x = 0, .y = 100}, {.x = 650, .y = 100}}}}});
        QCOMPARE(review.lesions().size(), 3U);
        QCOMPARE(undecidedAmong(leads, review), 1);
        VERIFY_CONTAINS(errorOf([&] { corrections.trim(item, rectangle(-9, -9, 999, 999)); }), "Reject it");
    }

    static void anotherScaleAsksForTheLesionsAgain()
    {
        SlideReview review;
        Corrections{.review = review, .mpp = micron}.add(rectangle(0, 0, 300, 400));
        review.completion = Completion();
        Corrections{.review = review, .mpp = Mpp::square(5)}.rescale(micron);
        QVERIFY(!review.completion && review.lesions().empty());
        QCOMPARE(review.decisions.at(0).sizeMm, 2.5);
    }

    static void theItemUnderReviewKeepsItsPlaceAsTheScanGrows()
    {
        const ReviewItems shown{lead(rectangle(0, 0, 9, 9), 2), lead(rectangle(100, 0, 9, 9), 1)};
        ReviewItems fresh = listItems(
            {lead(rectangle(0, 0, 9, 9), 2), lead(rectangle(100, 0, 30, 30), 5), lead(rectangle(200, 0, 9, 9), 9)}, {},
            micron);
        QCOMPARE(keepPlaces(fresh, shown, 1), 1);
        QCOMPARE(fresh[1].weight, 5.0);
        QCOMPARE(fresh[2].weight, 9.0);
    }

    static void offersHighPlacesBelowTheThresholdAndThenTheGaps()
    {
        const ScanArea area{.grid = {.step = {10, 10}, .size = {256, 128}, .cellUm = 10},
                            .tissue = cv::Mat1b(64, 128, 255)};
        cv::Mat1f logits(128, 128, -5.0F);
        logits(cv::Rect(90, 90, 4, 4)) = 0.5F;
        logits(cv::Rect(0, 0, 16, 16)) = Heatmap::unreadable;
        Heatmap map(area.grid);
        map.setBlock(0, logits);
        Leads leads;
        addLastLeads(leads, map, area, 0.7, micron);
        const ReviewItems items = listItems(leads.items, {}, micron);
        QVERIFY(items.front().kind == ReviewItem::Kind::BelowThreshold &&
                items.front().outline.contains({.x = 920, .y = 920}));
        QCOMPARE(items.back().kind, ReviewItem::Kind::Unanalysed);
        QCOMPARE(leads.unreadableMm2, 0.0256);
        QCOMPARE(leads.unanalysedMm2, 1.6384);
    }

    static void aReviewIsStoredWholeAndEveryChangeCanBeReversed()
    {
        const Workspace workspace(scratch("reviews"));
        workspace.prepare();
        workspace.remember("key", "a.tif", {9, 9});
        qint64 clock = 0;
        QVERIFY(rc::check([&](unsigned seed) {
            std::mt19937 random(seed);
            const SlideReview before = loadReview(workspace, "key");
            SlideReview after = before;
            after.note = QString("<b>ü %1").arg(seed);
            const Corrections corrections{.review = after, .mpp = micron, .signature = Signature::now("Å")};
            if (after.decisions.size() > 3) {
                after.remove(after.decisions[random() % 4].id);
            }
            corrections.decide(lead(tidied(Form::Polygon, {{star(random, {}, 50, 400, 12)}})),
                               static_cast<Verdict>(random() % 4));
            after.completion =
                random() % 2 == 0
                    ? std::nullopt
                    : std::optional(Completion{
                          .signature = {.timeMs = ++clock}, .isByEye = true, .undecided = 2, .unreadableMm2 = 0.1});
            changeReviews(workspace, {"key"},
                          [&](const QString&, SlideReview& stored) { stored.follow(before, after); });
            RC_ASSERT(loadReview(workspace, "key") == after);
            SlideReview undone = after;
            const auto& [from, to] = std::tie(after, before);
            undone.follow(from, to);
            RC_ASSERT(undone.decisions == before.decisions && undone.note == before.note &&
                      undone.completion == before.completion);
        }));
    }
};

} // namespace

QTEST_GUILESS_MAIN(ReviewTest)
#include "review_test.moc"
