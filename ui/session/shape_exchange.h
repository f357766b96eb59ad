#pragma once

#include "core/annotation/annotation_file.h"
#include "ui/session/slide_document.h"

namespace histolens {

// These work in the background, and report in a notice.

void importAnnotations(SlideDocument& document, const QString& path, Origin origin);
void exportAnnotations(SlideDocument& document, const QString& path, Origin origin,
                       const std::function<void()>& onWritten);
/// Offers the annotation files that lie beside the slide, unless they were imported as they are now.
void offerAnnotations(SlideDocument& document);

/// A notice of what was done, with the remarks on it.
QString withRemarks(const QString& text, const Remarks& remarks);

} // namespace histolens
