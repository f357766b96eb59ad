#include "core/base/text.h"

#include <QRegularExpression>
#include <cmath>
#include <format>

namespace histolens {

std::optional<double> parseNumber(QString text)
{
    bool isNumber = false;
    const double number = text.replace(',', '.').toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

QByteArray floatText(float value)
{
    return QByteArray::fromStdString(std::format("{}", value));
}

QByteArray csvField(const QString& text)
{
    // Spreadsheets in many countries split at semicolons.
    static const QRegularExpression special(R"([",;\t\r\n])");
    return text.contains(special) ? '"' + text.toUtf8().replace('"', R"("")") + '"' : text.toUtf8();
}

QString countText(qsizetype count, const QString& noun)
{
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString lengthText(double micrometres)
{
    return micrometres < 999.5 ? QString("%1 µm").arg(micrometres, 0, 'g', 3)
                               : QString("%1 mm").arg(micrometres / 1000, 0, 'g', 3);
}

} // namespace histolens
