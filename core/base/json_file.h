#pragma once

#include <QJsonObject>

namespace histolens {

/// A small JSON file. Throws Error, naming the line, and if its `format_version` is above `newestVersion`.
QJsonObject readJsonFile(const QString& path, int newestVersion);

} // namespace histolens
