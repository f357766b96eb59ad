#pragma once

#include <QMap>
#include <QString>

namespace histolens {

/// The content of a gzip file, or of the one file in a zip archive. Throws Error, also past `maxBytes`.
QByteArray readPackedFile(const QString& path, qint64 maxBytes);

/// Likewise all files of an archive, by their names in it.
QMap<QString, QByteArray> readArchive(const QString& path, qint64 maxBytes);

} // namespace histolens
