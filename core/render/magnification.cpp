#include "core/render/magnification.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace histolens {

std::optional<double> fullMagnification(const SlideInfo& info)
{
    if (info.objectivePower || !info.mpp) {
        return info.objectivePower;
    }
    // By convention 10× is 1 µm/px, and scanners of one objective differ from that by about a tenth.
    const double nominal = 10 / info.mpp->mean();
    const double objective = 10 * std::exp2(std::round(std::log2(nominal / 10)));
    return std::abs(nominal / objective - 1) < 0.15 ? objective : nominal;
}

QString zoomText(const SlideInfo& info, double zoom)
{
    const std::optional<double> full = fullMagnification(info);
    const double value = zoom * full.value_or(100);
    return QString::number(value, 'g', value < 1 ? 2 : 3) + (full ? "×" : "%");
}

std::optional<double> parseZoom(const SlideInfo& info, const QString& text)
{
    static const QRegularExpression form(R"(^\s*[x×]?\s*([\d.,]+)\s*(?:[x×]|(%)|([µμu]m(?:\s*/\s*px)?|mpp))?\s*$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = form.match(text);
    const double number = parseNumber(match.captured(1)).value_or(0);
    if (number <= 0) {
        return std::nullopt;
    }
    if (match.hasCaptured(3)) {
        return info.mpp ? std::optional(info.mpp->mean() / number) : std::nullopt;
    }
    const std::optional<double> full = fullMagnification(info);
    if (!full && text.contains(QRegularExpression("[xX×]"))) {
        return std::nullopt;
    }
    return number / (match.hasCaptured(2) ? 100 : full.value_or(100));
}

double roundLength(double length)
{
    const double power = std::pow(10, std::floor(std::log10(length)));
    if (length >= 5 * power) {
        return 5 * power;
    }
    return length >= 2 * power ? 2 * power : power;
}

} // namespace histolens
