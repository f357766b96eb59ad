#pragma once

#include "core/slide/slide.h"

namespace histolens {

/// Names a slide by what is in it, so that it is known again after a move. Reads about 1 MB. Throws Error.
QString contentKey(const Slide& slide);

bool isContentKey(const QString& text);

/// A short form of the key, for what is passed on, where a file name could identify a patient.
inline QString slideCode(const QString& contentKey)
{
    return contentKey.section('-', 1).left(10);
}

} // namespace histolens
