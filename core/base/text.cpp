#include "core/base/text.h"

#include "core/base/error.h"

#include <QCollator>
#include <QRegularExpression>
#include <QStringDecoder>
#include <cmath>
#include <format>

namespace histolens {

std::optional<double> parseNumber(const QString& text)
{
    return parseUtf8Number(text.trimmed().toUtf8());
}

std::optional<double> parseUtf8Number(QByteArrayView text)
{
    bool isNumber = false;
    const double number =
        text.contains(',') ? text.toByteArray().replace(',', '.').toDouble(&isNumber) : text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

QByteArray asUtf8(const QString& path, const QByteArray& content)
{
    QStringDecoder decoder(QStringDecoder::encodingForData(content).value_or(QStringDecoder::Utf8));
    QByteArray text = QString(decoder(content)).toUtf8();
    if (decoder.hasError()) {
        throw Error(placeInFile(path, text, text.indexOf("\xef\xbf\xbd")),
                    "this is not UTF-8 text; save the file as UTF-8");
    }
    return text;
}

QString placeInFile(const QString& path, QByteArrayView content, qsizetype offset)
{
    return path + ", line " + QString::number(content.left(std::max<qsizetype>(offset, 0)).count('\n') + 1);
}

QString numberText(double value)
{
    return QString::number(value, 'g', 10);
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

bool comesBefore(const QString& a, const QString& b)
{
    thread_local const QCollator collator = [] {
        QCollator made{QLocale(QLocale::English)};
        made.setNumericMode(true);
        return made;
    }();
    return collator(a, b);
}

} // namespace histolens
