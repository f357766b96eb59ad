#pragma once

#include "core/review/review_item.h"

#include <QColor>

class QPainter;

namespace histolens {

QColor colourOf(Verdict verdict);

/// What to show of the slide for an item: all of it, with enough around it to judge it by.
Level0Rect frameAround(const ReviewItem& item, std::optional<Mpp> mpp, double aspectRatio);

/// In the colour of its verdict.
void paintReviewOutline(QPainter& painter, const ReviewItem& item, const QTransform& slideToScreen, bool isBold);

} // namespace histolens
