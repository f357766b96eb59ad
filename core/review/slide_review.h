#pragma once

#include "core/review/review_item.h"

#include <QRegion>

namespace histolens {

/// Which case a slide belongs to, and which of its nodes it shows.
struct Placement {
    QString caseName;  ///< empty if the user took the slide out of its case
    QStringList nodes; ///< empty until someone has said

    bool operator==(const Placement&) const = default;
};

/// A person's statement that a slide is reviewed, with what was left open then.
struct Completion {
    Signature signature;
    bool isByEye = false;
    qsizetype undecided = 0;
    double unanalysedMm2 = 0;
    double unreadableMm2 = 0;
    QJsonObject scan; ///< see KeptScan; empty if there was none

    bool operator==(const Completion&) const = default;
};

/// The stain of a slide that nobody has marked, and whose colours are not those of H&E.
constexpr auto unknownStain = "Not H&E";

/// All that people have said about one slide.
struct SlideReview {
    std::optional<Placement> placement;
    QString stain; ///< empty counts as H&E
    QString note;
    ReviewItems decisions; ///< the items that were decided or edited
    std::optional<Completion> completion;
    QRegion seen; ///< at high power, in the cells of `seenGrid`

    QString caseName() const { return placement ? placement->caseName : QString(); }
    QStringList nodes() const { return placement ? placement->nodes : QStringList(); }
    bool isHe() const;
    /// The confirmed ones, largest first.
    ReviewItems lesions() const;
    /// Empty if nobody has said.
    QString nodeOf(const ReviewItem& item) const;

    const ReviewItem* find(const QUuid& id) const;
    // These two reopen a slide that was marked as reviewed.
    void put(const ReviewItem& item);
    void remove(const QUuid& id);

    /// Takes over what differs between `before` and `after`, and keeps the rest.
    void follow(const SlideReview& before, const SlideReview& after);

    bool operator==(const SlideReview&) const = default;
};

/// From level-0 pixels to the cells in which looking is recorded.
QTransform seenGrid(const Level0Rect& bounds);

} // namespace histolens
