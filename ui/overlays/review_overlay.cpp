#include "ui/overlays/review_overlay.h"

#include "core/render/badges.h"
#include "core/review/review_painter.h"
#include "core/review/staging.h"

#include <QPainter>

namespace histolens {

QString statusOf(const ReviewItem& item, const SlideReview& review)
{
    if (item.verdict == Verdict::Confirmed) {
        if (review.nodes().size() > 1 && review.nodeOf(item).isEmpty()) {
            return "Confirmed. Which node?";
        }
        return item.sizeMm > 0 ? "Confirmed: " + QStringList{"", "ITC", "micro", "macro"}.at(
                                                     std::to_underlying(classOfLesion(item.sizeMm, item.hasManyCells)))
                               : "Confirmed. What size?";
    }
    QString text = item.verdict != Verdict::Undecided || item.isOpen() ? nameOf(item.verdict) : nameOf(item.kind);
    text[0] = text[0].toUpper();
    return text;
}

QString figuresOf(const ReviewItem& item)
{
    return sizeText(item.sizeMm) + (item.score ? QString(", score %1").arg(*item.score, 0, 'f', 2) : "");
}

void paintReview(QPainter& painter, const Reviewer& reviewer, const QTransform& slideToScreen, double opacity)
{
    if (opacity == 0) {
        return;
    }
    painter.setOpacity(opacity);
    const ReviewItem* current = reviewer.current();
    for (const ReviewItem& item : reviewer.review().decisions) {
        if (current == nullptr || item.id != current->id) {
            paintReviewOutline(painter, item, slideToScreen, false);
        }
    }
    if (current != nullptr) {
        paintReviewOutline(painter, *current, slideToScreen, true);
    }
    painter.setOpacity(1);
    if (current != nullptr) {
        const QString text = QString("%1 of %2  ·  ").arg(reviewer.position() + 1).arg(reviewer.items().size()) +
                             statusOf(*current, reviewer.review()) + "  ·  " + figuresOf(*current);
        paintLabel(painter, text, {painter.window().width() / 2.0, painter.window().height() - 1.0 * hudMargin},
                   Qt::AlignHCenter | Qt::AlignBottom);
    }
}

void paintSeen(QPainter& painter, const SlideDocument& document, const QTransform& slideToScreen)
{
    painter.setTransform(seenGrid(document.info().bounds).inverted() * slideToScreen);
    for (const QRect& cells : document.reviewer().review().seen) {
        painter.fillRect(cells, QColor(0, 114, 255, 130));
    }
}

} // namespace histolens
