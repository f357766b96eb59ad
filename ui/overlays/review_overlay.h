#pragma once

#include "ui/session/slide_document.h"

class QPainter;

namespace histolens {

/// Such as "Confirmed, micrometastasis", or what an undecided item is.
QString statusOf(const ReviewItem& item, const SlideReview& review);
/// Such as "0.84 mm, score 0.97".
QString figuresOf(const ReviewItem& item);

/// The outlines of the decisions, and the item under review with its label.
void paintReview(QPainter& painter, const Reviewer& reviewer, const QTransform& slideToScreen, double opacity);
/// Tints what the reviewer has looked at.
void paintSeen(QPainter& painter, const SlideDocument& document, const QTransform& slideToScreen);

} // namespace histolens
