#include "core/base/files.h"

#include "core/base/error.h"

#include <QDir>
#include <QDirIterator>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QSaveFile>
#include <QSet>
#include <filesystem>

namespace histolens {
namespace {

void openForSaving(QSaveFile& file)
{
    makeFolder(QFileInfo(file.fileName()).path());
    if (!file.open(QIODevice::WriteOnly)) {
        throw Error(file.fileName(), "cannot be written: " + file.errorString());
    }
}

} // namespace

void requireFile(const QString& path)
{
    const QFileInfo info(path);
    if (!info.exists()) {
        throw Error(path, "there is no such file");
    }
    if (!info.isFile()) {
        throw Error(path, info.isDir() ? "this is a folder, not a file" : "this is not a regular file");
    }
    if (!info.isReadable()) {
        throw Error(path, "there is no permission to read it");
    }
    if (info.size() == 0) {
        throw Error(path, "the file is empty");
    }
}

QByteArray readFile(const QString& path, qint64 maxBytes)
{
    requireFile(path);
    QFile file(path);
    if (file.size() > maxBytes) {
        throw Error(path, QString("the file is larger than the limit of %1 MB").arg(maxBytes >> 20));
    }
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(path, file.errorString());
    }
    return file.readAll();
}

void makeFolder(const QString& path)
{
    if (!QDir().mkpath(path)) {
        throw Error(path, "the folder cannot be made");
    }
}

void writeFile(const QString& path, const std::function<void(QIODevice&)>& write)
{
    QSaveFile file(path);
    openForSaving(file);
    write(file);
    if (!file.commit()) {
        throw Error(path, "cannot be written: " + file.errorString());
    }
}

void writeFile(const QString& path, const QByteArray& content)
{
    writeFile(path, [&](QIODevice& file) { file.write(content); });
}

void replaceFile(const QString& from, const QString& to)
{
    std::error_code failure;
    std::filesystem::rename(from.toStdU16String(), to.toStdU16String(), failure);
    if (failure) {
        throw Error(to, "cannot be written: " + QString::fromStdString(failure.message()));
    }
}

void copyFile(const QString& from, const QString& to)
{
    QFile source(from);
    writeFile(to, [&](QIODevice& file) {
        for (bool isOpen = source.open(QIODevice::ReadOnly); isOpen && !source.atEnd();) {
            isOpen = file.write(source.read(1 << 20)) > 0;
        }
        if (source.error() != QFile::NoError) {
            throw Error(from, source.errorString());
        }
    });
}

QString harmlessFileName(const QString& text)
{
    constexpr qsizetype mostLetters = 60;
    static const QRegularExpression unsafe(R"([^\p{L}\p{N}\p{M} _+-]|^[ +-]| $)");
    static const QRegularExpression windowsDevice(R"(^(con|prn|aux|nul|com\d|lpt\d|)$)",
                                                  QRegularExpression::CaseInsensitiveOption);
    const QString name = QString::fromUtf8(text.normalized(QString::NormalizationForm_C).left(mostLetters).toUtf8())
                             .replace(unsafe, "_");
    return name.contains(windowsDevice) ? name + '_' : name;
}

void requireWritable(const QString& path)
{
    QSaveFile trial(path);
    openForSaving(trial);
}

QStringList findFiles(const QString& folder, const QStringList& suffixes)
{
    QStringList paths;
    QDirIterator entries(folder, QDir::Files, QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
    while (entries.hasNext()) {
        if (const QFileInfo entry = entries.nextFileInfo(); suffixes.contains(entry.suffix(), Qt::CaseInsensitive)) {
            paths.append(entry.filePath());
        }
    }
    paths.sort();
    return paths;
}

QStringList expandFolders(const QStringList& inputs, const QStringList& suffixes)
{
    QStringList paths;
    QSet<QString> seen;
    for (const QString& input : inputs) {
        const QStringList found = QFileInfo(input).isDir() ? findFiles(input, suffixes) : QStringList{input};
        if (found.isEmpty()) {
            throw Error(input, "this folder holds no file that ends in ." + suffixes.join(", ."));
        }
        for (const QString& path : found) {
            if (const QString absolute = QFileInfo(path).absoluteFilePath(); !seen.contains(absolute)) {
                seen.insert(absolute);
                paths.append(path);
            }
        }
    }
    return paths;
}

} // namespace histolens
