#pragma once

#include <QByteArray>

namespace histolens {

/// `content` compressed against `base`, so that it takes little more room than their difference.
QByteArray deltaFrom(const QByteArray& base, const QByteArray& content);
/// The content again. Throws Error if `base` is another or the delta is damaged.
QByteArray applyDelta(const QByteArray& base, const QByteArray& delta);

} // namespace histolens
