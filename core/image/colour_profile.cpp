#include "core/image/colour_profile.h"

#include <lcms2.h>

namespace histolens {

ProfileToSrgb::ProfileToSrgb(const QByteArray& profile)
{
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile source(profile.isEmpty() ? nullptr : cmsOpenProfileFromMem(profile.data(), profile.size()),
                         cmsCloseProfile);
    if (!source) {
        return;
    }
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (cmsHTRANSFORM transform = cmsCreateTransform(source.get(), TYPE_BGRA_8, srgb.get(), TYPE_BGRA_8,
                                                     cmsGetHeaderRenderingIntent(source.get()), 0)) {
        m_transform = {transform, cmsDeleteTransform};
    }
    Pixels sample(32, 32);
    cv::RNG().fill(sample, cv::RNG::UNIFORM, 0, 256);
    if (cv::norm(apply(sample), sample, cv::NORM_INF) <= 1) {
        m_transform.reset();
    }
}

Pixels ProfileToSrgb::apply(const Pixels& pixels) const
{
    if (isIdentity()) {
        return pixels;
    }
    Pixels converted = pixels.clone();
    cmsDoTransform(m_transform.get(), converted.data, converted.data, converted.total());
    return converted;
}

} // namespace histolens
