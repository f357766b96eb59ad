#pragma once

#include "ui/session/slide_document.h"

namespace histolens {

/// Lets the user change the class, name, note and lock of the selected shapes.
void editProperties(QWidget& parent, SlideDocument& document);

/// Lists the versions of the slide's shapes, and restores the one that the user picks.
void restoreEarlierVersion(QWidget& parent, SlideDocument& document);

/// In level-0 pixels, though the user gives it in µm if the slide has a scale. `usual` is in pixels too.
std::optional<double> askDistance(QWidget& parent, const SlideInfo& slide, const QString& title, const QString& hint,
                                  double usual, bool mayBeNegative);

} // namespace histolens
