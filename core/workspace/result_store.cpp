#include "core/workspace/result_store.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/slide/content_key.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace histolens {
namespace {

constexpr int stateVersion = 1;

qint64 folderBytes(const QString& folder)
{
    qint64 total = 0;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        total += files.nextFileInfo().size();
    }
    return total;
}

/// Least recently used first. A workspace can be any folder, so only those named like a content key are ours.
QStringList storedKeys(const QString& folder)
{
    QStringList keys = QDir(folder).entryList(QDir::Dirs | QDir::NoSymLinks, QDir::Time | QDir::Reversed);
    keys.removeIf([](const QString& name) { return !isContentKey(name); });
    return keys;
}

} // namespace

std::optional<ScanState> ResultStore::scanState(const QString& key) const
{
    QFile file(slideFolder(key) + "/state.json");
    const QJsonObject state = QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : "").object();
    if (state["format_version"] != stateVersion) {
        return std::nullopt;
    }
    return ScanState{.scannedShare = state["scanned_share"].toDouble(),
                     .candidates = state["candidates"].toInt(),
                     .score = state["score"].toDouble(),
                     .model = state["model"].toString()};
}

void ResultStore::saveScanState(const QString& key, const ScanState& state) const
{
    const QJsonObject json{{"format_version", stateVersion},
                           {"scanned_share", state.scannedShare},
                           {"candidates", state.candidates},
                           {"score", state.score},
                           {"model", state.model}};
    writeFile(slideFolder(key) + "/state.json", QJsonDocument(json).toJson());
}

QImage ResultStore::thumbnail(const QString& key) const
{
    return QImage(slideFolder(key) + "/thumbnail.jpg");
}

void ResultStore::saveThumbnail(const QString& key, const QImage& image) const
{
    writeImage(slideFolder(key) + "/thumbnail.jpg", image);
}

qint64 ResultStore::bytes() const
{
    qint64 total = 0;
    for (const QString& key : storedKeys(m_folder)) {
        total += folderBytes(slideFolder(key));
    }
    return total;
}

void ResultStore::trim(qint64 limitBytes, const QStringList& inUse) const
{
    qint64 total = bytes();
    for (const QString& key : storedKeys(m_folder)) {
        if (total > limitBytes && !inUse.contains(key)) {
            total -= folderBytes(slideFolder(key));
            forget(key);
        }
    }
}

void ResultStore::forget(const QString& key) const
{
    if (isContentKey(key) && !QDir(slideFolder(key)).removeRecursively()) {
        throw Error(slideFolder(key), "cannot be removed");
    }
}

} // namespace histolens
