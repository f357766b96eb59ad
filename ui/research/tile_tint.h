#pragma once

#include "core/embed/feature_set.h"
#include "ui/overlays/tint.h"

namespace histolens {

/// The boxes of one source's rows, each in the opaque colour that `colourOf` gives, or clear for 0.
Tint tileTint(const FeatureSet& set, int source, const std::function<QRgb(int row)>& colourOf, Legend legend = {});

} // namespace histolens
