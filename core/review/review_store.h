#pragma once

#include "core/review/staging.h"

namespace histolens {

// Failures throw Error.

SlideReview loadReview(const Workspace& workspace, const QString& key);
/// Applies the changes to the reviews as they are stored, all or none, so that another running copy's are kept.
void changeReviews(const Workspace& workspace, const QStringList& keys,
                   const std::function<void(const QString& key, SlideReview&)>& change);

/// By name, with their slides by node and name.
std::vector<Case> loadCases(const Workspace& workspace);

} // namespace histolens
