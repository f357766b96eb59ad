#pragma once

#include "core/image/pixels.h"

namespace histolens {

/// Converts colours from an ICC profile to sRGB. Any thread may use it.
class ProfileToSrgb {
public:
    ProfileToSrgb() = default;
    /// Does nothing for a profile that is empty, unreadable, not for RGB, or sRGB already.
    explicit ProfileToSrgb(const QByteArray& profile);

    bool isIdentity() const { return !m_transform; }
    Pixels apply(const Pixels& pixels) const;

private:
    std::shared_ptr<void> m_transform;
};

} // namespace histolens
