#pragma once

#include "core/review/slide_review.h"

namespace histolens {

/// What a reviewer does to the items of one slide. Failures throw Error with a hint for them.
/// The functions that return an item give the one to go on with.
struct Corrections {
    SlideReview& review;
    std::optional<Mpp> mpp;
    Signature signature;

    /// Confirming takes in the smaller lesions within the outline.
    ReviewItem decide(ReviewItem item, Verdict verdict) const;
    ReviewItem store(ReviewItem item) const;
    /// A lesion that the detector missed. It is confirmed.
    ReviewItem add(const Geometry& area) const;
    /// Adds an area to the outline, with any of the `others` that the area touches, unless they were rejected.
    ReviewItem extend(const ReviewItem& item, const Geometry& area, const ReviewItems& others) const;
    ReviewItem trim(const ReviewItem& item, const Geometry& area) const;
    ReviewItem mergeWithNearest(const ReviewItem& item, const ReviewItems& others) const;
    /// Cuts along a line, and makes an item of each separate part. The parts of a lesion stay confirmed.
    ReviewItem split(const ReviewItem& item, const Geometry& line) const;
    /// Sizes that were taken at another scale are wrong, so they are scaled, and their lesions wait for a new decision.
    void rescale(std::optional<Mpp> earlier) const;

private:
    ReviewItem reshape(ReviewItem item, const Geometry& outline) const;
    ReviewItem merge(ReviewItem item, const ReviewItem& other) const;
};

} // namespace histolens
