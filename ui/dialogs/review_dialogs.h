#pragma once

#include "ui/session/slide_document.h"

namespace histolens {

/// The size, cell count, node and note of the item under review.
void editLesion(QWidget& parent, SlideDocument& document);

/// The slide's case, nodes, stain and note.
void editSlideFacts(QWidget& parent, SlideDocument& document);

/// Marks the slide as reviewed. It asks first if anything is left open, and shows what was never shown.
void markReviewed(QWidget& parent, SlideDocument& document);

} // namespace histolens
