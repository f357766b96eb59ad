#pragma once

#include "core/detect/findings.h"
#include "core/detect/scan_area.h"
#include "core/review/slide_review.h"

namespace histolens {

/// What a scan gives the reviewer to look at.
struct Leads {
    ReviewItems items;
    double unanalysedMm2 = 0;
    double unreadableMm2 = 0;
};

/// Their outlines include the candidates' margins.
ReviewItems candidateLeads(const std::vector<Candidate>& candidates, Mpp mpp);

/// Adds the highest places below the threshold, and then the tissue that has no score, even if the user excluded it.
void addLastLeads(Leads& leads, const Heatmap& smoothed, const ScanArea& area, double threshold, Mpp mpp);

/// The decisions, and the leads that reach beyond them, in the order in which they are offered.
ReviewItems listItems(const ReviewItems& leads, const SlideReview& review, std::optional<Mpp> mpp);

/// Puts first those of `fresh` that stand for the items of `shown` up to `current`, in that order, so that the one
/// under review stays where it is. Returns its position, or -1 if `current` is.
int keepPlaces(ReviewItems& fresh, const ReviewItems& shown, int current);

} // namespace histolens
