#include "core/base/json_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QJsonDocument>

namespace histolens {

QJsonObject readJsonFile(const QString& path, int newestVersion)
{
    constexpr qint64 maxBytes = qint64{256} << 20;
    const QByteArray content = asUtf8(path, readFile(path, maxBytes));
    QJsonParseError error;
    const QJsonObject object = QJsonDocument::fromJson(content, &error).object();
    if (error.error != QJsonParseError::NoError) {
        throw Error(placeInFile(path, content, error.offset), "this is not valid JSON (" + error.errorString() + ')');
    }
    if (object["format_version"].toInt() > newestVersion) {
        throw Error(path, "this file needs a newer version of Histolens");
    }
    return object;
}

} // namespace histolens
