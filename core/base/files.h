#pragma once

#include <QByteArray>
#include <QIODevice>
#include <QStringList>
#include <functional>

// Every function here throws Error, naming the file.
namespace histolens {

/// Checks that `path` is a readable file with something in it.
void requireFile(const QString& path);

QByteArray readFile(const QString& path, qint64 maxBytes);

void makeFolder(const QString& path);

/// Replaces the file only once all of it is written, and makes its folder if need be.
void writeFile(const QString& path, const std::function<void(QIODevice&)>& write);
void writeFile(const QString& path, const QByteArray& content);

/// Moves a file onto another in one step, without waiting for the disk.
void replaceFile(const QString& from, const QString& to);
void copyFile(const QString& from, const QString& to);

/// `text` as a file's name that is plain and safe on any system. Different texts may give the same.
QString harmlessFileName(const QString& text);

/// Checks, before long work starts, that its result can be written.
void requireWritable(const QString& path);

/// The files below a folder that have one of the suffixes in any letter case, sorted. Hidden files are left out.
QStringList findFiles(const QString& folder, const QStringList& suffixes);

/// `inputs` with each folder replaced by what findFiles finds in it, which must be something, and each file once.
QStringList expandFolders(const QStringList& inputs, const QStringList& suffixes);

} // namespace histolens
