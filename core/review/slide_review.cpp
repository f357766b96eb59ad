#include "core/review/slide_review.h"

#include <QRegularExpression>
#include <QTransform>

#include <ranges>

namespace histolens {

bool SlideReview::isHe() const
{
    static const QRegularExpression he(
        R"(^(|hes?|hps|h\W*(and|und)?\W*e\b.*|h(ae|e|ä)matox\w+\W*(and|und)?\W*eosin.*)$)",
        QRegularExpression::CaseInsensitiveOption);
    return stain.trimmed().contains(he);
}

ReviewItems SlideReview::lesions() const
{
    ReviewItems confirmed(std::from_range, decisions | std::views::filter([](const ReviewItem& one) {
                                               return one.verdict == Verdict::Confirmed;
                                           }));
    std::ranges::stable_sort(confirmed, std::greater(), &ReviewItem::sizeMm);
    return confirmed;
}

QString SlideReview::nodeOf(const ReviewItem& item) const
{
    const QStringList shown = nodes();
    if (shown.size() == 1) {
        return shown.front();
    }
    return shown.contains(item.node) ? item.node : QString();
}

const ReviewItem* SlideReview::find(const QUuid& id) const
{
    const auto found = std::ranges::find(decisions, id, &ReviewItem::id);
    return found == decisions.end() ? nullptr : &*found;
}

// They are kept in the order of their ids, so that equal reviews compare equal however they came about.
void SlideReview::put(const ReviewItem& item)
{
    remove(item.id);
    decisions.insert(std::ranges::lower_bound(decisions, item.id, std::less(), &ReviewItem::id), item);
}

void SlideReview::remove(const QUuid& id)
{
    std::erase_if(decisions, [id](const ReviewItem& one) { return one.id == id; });
    completion.reset();
}

void SlideReview::follow(const SlideReview& before, const SlideReview& after)
{
    for (const ReviewItem& item : before.decisions) {
        if (after.find(item.id) == nullptr) {
            remove(item.id);
        }
    }
    for (const ReviewItem& item : after.decisions) {
        if (const ReviewItem* earlier = before.find(item.id); earlier == nullptr || *earlier != item) {
            put(item);
        }
    }
    const auto take = [&](auto... fields) {
        ((this->*fields = before.*fields != after.*fields ? after.*fields : this->*fields), ...);
    };
    take(&SlideReview::placement, &SlideReview::stain, &SlideReview::note, &SlideReview::completion);
    seen += after.seen;
}

QTransform seenGrid(const Level0Rect& bounds)
{
    const double scale = 512 / std::max(bounds.width, bounds.height);
    return QTransform::fromTranslate(-bounds.x, -bounds.y) * QTransform::fromScale(scale, scale);
}

} // namespace histolens
