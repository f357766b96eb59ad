#pragma once

#include <QString>
#include <optional>

namespace histolens {

/// A finite number typed with a decimal point or a decimal comma.
std::optional<double> parseNumber(const QString& text);

std::optional<double> parseUtf8Number(QByteArrayView text);

/// The content of a text file, which is UTF-8 unless it starts with another mark. Throws Error, naming the line.
QByteArray asUtf8(const QString& path, const QByteArray& content);

/// Such as "a.xml, line 41".
QString placeInFile(const QString& path, QByteArrayView content, qsizetype offset);

/// With up to ten digits, in any locale.
QString numberText(double value);

/// The shortest text that reads back as the same float32, in any locale.
QByteArray floatText(float value);

/// Quotes a field of a comma-separated file if it needs it.
QByteArray csvField(const QString& text);

/// Such as "1 candidate" or "3 candidates".
QString countText(qsizetype count, const QString& noun);

/// A length such as "250 µm" or "1.25 mm".
QString lengthText(double micrometres);

/// The order of names for people, in which "node 2" comes before "node 10".
bool comesBefore(const QString& a, const QString& b);

} // namespace histolens
