#pragma once

#include "core/slide/slide.h"

#include <QJsonObject>

// Descriptions of a slide. They hold nothing that identifies a patient.
namespace histolens {

/// `info` with its scale replaced, and marked as the user's, if `mpp` is another.
SlideInfo withUserScale(SlideInfo info, Mpp mpp);

/// Whether a scale from the command line applies: always to a single slide, and of several to those that state none.
inline bool takesGivenScale(const SlideInfo& info, qsizetype slideCount)
{
    return slideCount == 1 || !info.mpp;
}

QJsonObject describeSlide(const SlideInfo& info);

/// Names and values for people to read.
QList<std::pair<QString, QString>> slideFacts(const SlideInfo& info);

} // namespace histolens
