#include "core/review/corrections.h"

#include "core/annotation/shape.h"
#include "core/base/error.h"
#include "core/geometry/figure.h"

#include <ranges>

namespace histolens {

namespace {

void requireCandidate(const ReviewItem& item)
{
    if (item.isGap()) {
        throw Error(
            "This tissue has no score, so there is nothing to decide. Look at it, and add any lesion that you see.");
    }
}

Geometry joined(const Geometry& a, const Geometry& b)
{
    return tidied(Figure(a).joinedWith(Figure(b)).toGeometry());
}

bool mayJoin(const ReviewItem& item, const ReviewItem& other)
{
    return other.id != item.id && other.verdict != Verdict::Rejected &&
           (other.isOpen() || other.verdict == Verdict::Confirmed);
}

} // namespace

ReviewItem Corrections::store(ReviewItem item) const
{
    requireCandidate(item);
    item.signature = signature;
    review.put(item);
    return item;
}

ReviewItem Corrections::decide(ReviewItem item, Verdict verdict) const
{
    requireCandidate(item);
    item.verdict = verdict;
    for (const ReviewItem& inner : verdict == Verdict::Confirmed ? review.lesions() : ReviewItems()) {
        const bool addsNothing =
            inner.sizeMm <= item.sizeMm && inner.note.isEmpty() && !inner.hasManyCells && inner.node == item.node;
        if (addsNothing && item.outline.box().meets(inner.outline.box()) &&
            Figure(inner.outline).without(Figure(item.outline)).area() < 0.01 * inner.outline.area()) {
            item.claim = joined(item.claim, inner.claim);
            review.remove(inner.id);
        }
    }
    return store(item);
}

ReviewItem Corrections::reshape(ReviewItem item, const Geometry& outline) const
{
    item.outline = tidied(outline);
    if (item.outline.isEmpty()) {
        throw Error("Nothing would be left of it. Reject it instead.");
    }
    item.claim = item.claim.isEmpty() ? item.outline : joined(item.claim, item.outline);
    item.peak = item.outline.contains(item.peak) ? item.peak : Figure(item.outline).innerPoint();
    item.sizeMm = extentMm(item.outline, mpp);
    item.isSizeGiven = false;
    item.verdict = item.verdict == Verdict::Rejected ? Verdict::Undecided : item.verdict;
    return store(item);
}

ReviewItem Corrections::add(const Geometry& area) const
{
    return reshape(
        {.id = newShapeId(), .kind = ReviewItem::Kind::Added, .weight = area.area(), .verdict = Verdict::Confirmed},
        area);
}

ReviewItem Corrections::merge(ReviewItem item, const ReviewItem& other) const
{
    review.remove(other.id);
    item.claim = joined(item.claim, other.claim);
    item.score = std::max(item.score, other.score);
    item.hasManyCells = item.hasManyCells || other.hasManyCells;
    item.node = item.node.isEmpty() ? other.node : item.node;
    item.note = (item.note + '\n' + other.note).trimmed();
    item.verdict = other.verdict == Verdict::Confirmed ? other.verdict : item.verdict;
    return reshape(item, joined(item.outline, other.outline));
}

ReviewItem Corrections::extend(const ReviewItem& item, const Geometry& area, const ReviewItems& others) const
{
    ReviewItem extended = reshape(item, joined(item.outline, area));
    for (const ReviewItem& other : others) {
        if (mayJoin(item, other) && area.box().meets(other.outline.box()) &&
            Figure(area).sharedWith(Figure(other.outline)).area() > 0) {
            extended = merge(extended, other);
        }
    }
    return extended;
}

ReviewItem Corrections::trim(const ReviewItem& item, const Geometry& area) const
{
    if (Figure(item.outline).sharedWith(Figure(area)).area() == 0) {
        throw Error("Draw around a part of the candidate that is under review.");
    }
    return reshape(item, Figure(item.outline).without(Figure(area)).toGeometry());
}

ReviewItem Corrections::mergeWithNearest(const ReviewItem& item, const ReviewItems& others) const
{
    requireCandidate(item);
    auto choice = others | std::views::filter([&](const ReviewItem& other) { return mayJoin(item, other); });
    const auto nearest = std::ranges::min_element(choice, {}, [own = Figure(item.outline)](const ReviewItem& other) {
        return own.distanceTo(Figure(other.outline));
    });
    if (nearest == choice.end()) {
        throw Error("There is no other candidate to merge it with.");
    }
    return merge(item, *nearest);
}

ReviewItem Corrections::split(const ReviewItem& item, const Geometry& line) const
{
    std::vector<Figure> pieces;
    for (const Part& part : item.outline.parts()) {
        pieces.append_range(Figure(Geometry(Form::Polygon, {part})).cutAlong(Figure(line)));
    }
    std::erase_if(pieces, [](const Figure& piece) { return tidied(piece.toGeometry()).isEmpty(); });
    if (pieces.size() < 2) {
        throw Error("Draw the line right across the candidate that is under review.");
    }
    std::ranges::stable_sort(pieces, std::greater(), &Figure::area);

    for (const Figure& piece : pieces | std::views::drop(1)) {
        ReviewItem part = item;
        part.id = newShapeId();
        part.claim = {};
        part.hasManyCells = false;
        reshape(part, piece.toGeometry());
    }
    return reshape(item, pieces.front().toGeometry());
}

void Corrections::rescale(std::optional<Mpp> earlier) const
{
    for (ReviewItem item : ReviewItems(review.decisions)) {
        if (!item.isSizeGiven) {
            item.sizeMm = extentMm(item.outline, mpp);
        } else if (earlier && mpp) {
            item.sizeMm *= mpp->mean() / earlier->mean();
        }
        item.verdict = item.verdict == Verdict::Confirmed ? Verdict::Deferred : item.verdict;
        review.put(item);
    }
    review.completion.reset();
}

} // namespace histolens
