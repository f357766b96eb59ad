#pragma once

#include "core/geometry/geometry.h"

#include <QJsonObject>
#include <QUuid>

#include <optional>

namespace histolens {

enum class Verdict : std::uint8_t { Undecided, Confirmed, Rejected, Deferred };

/// Who did something, and when.
struct Signature {
    QString reviewer;
    qint64 timeMs = 0;

    static Signature now(const QString& reviewer);
    bool operator==(const Signature&) const = default;
};

/// A place for the reviewer to look at. One that is confirmed is a lesion.
struct ReviewItem {
    /// In the order in which they are offered.
    enum class Kind : std::uint8_t { Added, Candidate, BelowThreshold, Unreadable, Unanalysed };

    QUuid id;
    Kind kind = Kind::Candidate;
    Geometry outline;
    Geometry claim; ///< all that the reviewer has dealt with, which includes what was trimmed off the outline
    Level0Point peak;
    std::optional<double> score;
    double weight = 0;         ///< heavier ones go first
    double sizeMm = 0;         ///< the longest extent; 0 if the slide has no scale
    bool isSizeGiven = false;  ///< by the reviewer, rather than by the outline
    bool hasManyCells = false; ///< more than 200
    QString node;              ///< needed only on a slide with several
    QString note;
    Verdict verdict = Verdict::Undecided;
    Signature signature;

    /// Tissue about which the scan says nothing.
    bool isGap() const { return kind >= Kind::Unreadable; }
    /// A candidate that still waits for a yes or a no.
    bool isOpen() const
    {
        return verdict == Verdict::Deferred || (verdict == Verdict::Undecided && kind <= Kind::Candidate);
    }
    bool operator==(const ReviewItem&) const = default;
};

using ReviewItems = std::vector<ReviewItem>;

/// In lower case, as files hold it.
QString nameOf(Verdict verdict);
QString nameOf(ReviewItem::Kind kind);

/// To the micrometre. 0 without a scale.
double extentMm(const Geometry& outline, std::optional<Mpp> mpp);

QJsonObject toJson(const ReviewItem& item);
ReviewItem reviewItemFromJson(const QJsonObject& json);

} // namespace histolens
