#include "core/slide/stated_scale.h"

#include <algorithm>

namespace histolens {
namespace {

constexpr double finestMpp = 0.02;
constexpr double coarsestScannerMpp = 100;
/// Resolution tags mostly hold a screen's or printer's figure, and 1200 dpi is 21 µm/px.
constexpr double coarsestTagMpp = 20;

bool isBelievable(Mpp mpp, double coarsest)
{
    const auto [fine, coarse] = std::minmax(mpp.x, mpp.y);
    return std::isfinite(mpp.x + mpp.y) && fine >= finestMpp && coarse <= coarsest && coarse <= 2 * fine;
}

} // namespace

void readStatedScale(SlideInfo& info)
{
    const auto number = [&](const char* name) { return info.properties.value(name).toDouble(); };
    const QString unit = info.properties.value("tiff.ResolutionUnit");
    const double unitUm = QMap<QString, double>{{"inch", 25'400}, {"centimeter", 10'000}}.value(unit);
    const Mpp fromScanner{.x = number("openslide.mpp-x"), .y = number("openslide.mpp-y")};
    const Mpp fromTags{.x = unitUm / number("tiff.XResolution"), .y = unitUm / number("tiff.YResolution")};

    // For a generic TIFF, OpenSlide's figure is the tags again, unchecked.
    if (info.format != "generic-tiff" && isBelievable(fromScanner, coarsestScannerMpp)) {
        info.mpp = fromScanner;
        info.mppSource = "scanner metadata";
    } else if (isBelievable(fromTags, coarsestTagMpp)) {
        info.mpp = fromTags;
        info.mppSource = "TIFF resolution tags";
    }
    if (const double power = number("openslide.objective-power"); power >= 1 && power <= 200) {
        info.objectivePower = power;
    }
}

} // namespace histolens
