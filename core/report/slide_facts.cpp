#include "core/report/slide_facts.h"

#include "core/base/text.h"

#include <QJsonArray>

namespace histolens {

SlideInfo withUserScale(SlideInfo info, Mpp mpp)
{
    if (info.mpp != mpp) {
        info.mpp = mpp;
        info.mppSource = "set by the user";
        info.objectivePower.reset();
    }
    return info;
}

QJsonObject describeSlide(const SlideInfo& info)
{
    QJsonArray levels;
    for (const Level& level : info.levels) {
        levels.append(
            QJsonObject{{"width", level.size.width}, {"height", level.size.height}, {"downsample", level.downsample}});
    }
    const auto ifScaled = [&](const QJsonValue& value) { return info.mpp ? value : QJsonValue(); };
    const Mpp mpp = info.mpp.value_or(Mpp());
    const Level0Rect& bounds = info.bounds;
    return {
        {"format", info.format},
        {"width", info.size().width},
        {"height", info.size().height},
        {"mpp", ifScaled(mpp.mean())},
        {"mpp_x", ifScaled(mpp.x)},
        {"mpp_y", ifScaled(mpp.y)},
        {"mpp_source", ifScaled(info.mppSource)},
        {"objective_power", info.objectivePower ? QJsonValue(*info.objectivePower) : QJsonValue()},
        {"levels", levels},
        {"bounds", QJsonObject{{"x", bounds.x}, {"y", bounds.y}, {"width", bounds.width}, {"height", bounds.height}}},
        {"colour_profile", !info.iccProfile.isEmpty()},
        {"synthetic", info.synthetic}};
}

QList<std::pair<QString, QString>> slideFacts(const SlideInfo& info)
{
    QList<std::pair<QString, QString>> facts{
        {"Format", info.synthetic ? info.format + " (synthetic, not real tissue)" : info.format},
        {"Pixels", QString("%1 × %2").arg(info.size().width).arg(info.size().height)}};
    if (const auto& mpp = info.mpp) {
        QStringList sides{QString::number(mpp->x, 'g', 4), QString::number(mpp->y, 'g', 4)};
        sides.removeDuplicates();
        facts.emplace_back("Scale", sides.join(" × ") + " µm/px, " + info.mppSource);
        facts.emplace_back("Size",
                           lengthText(info.bounds.width * mpp->x) + " × " + lengthText(info.bounds.height * mpp->y));
    } else {
        facts.emplace_back("Scale", "unknown");
    }
    if (info.objectivePower) {
        facts.emplace_back("Objective", QString("%1×").arg(*info.objectivePower));
    }
    QStringList downsamples;
    for (const Level& level : info.levels) {
        downsamples.append(QString::number(level.downsample, 'g', 4));
    }
    facts.emplace_back("Levels", QString("%1 (downsampled by %2)").arg(downsamples.size()).arg(downsamples.join(", ")));
    facts.emplace_back("Colour profile", info.iccProfile.isEmpty() ? "none" : "ICC");
    return facts;
}

} // namespace histolens
