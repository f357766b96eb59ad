#pragma once

#include "core/review/staging.h"
#include "core/slide/slide.h"

#include <QImage>

namespace histolens {

/// Opens a case's slide, with the user's scale. Throws Error, also if the file now holds another slide.
std::pair<std::shared_ptr<const Slide>, SlideInfo> reopenSlide(const SlideRecord& record);

/// The slide under the heatmap that it was reviewed with, if any, and with its lesions numbered.
QImage slidePicture(const Workspace& workspace, const CaseSlide& entry, const Slide& slide, const SlideInfo& info);

/// With its outline, its size and a scale bar.
QImage lesionPicture(const ReviewItem& lesion, const Slide& slide, const SlideInfo& info, const std::stop_token& stop);

} // namespace histolens
