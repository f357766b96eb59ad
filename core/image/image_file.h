#pragma once

#include "core/image/pixels.h"

#include <QStringList>

namespace histolens {

/// A plain image is held in memory whole; anything larger belongs in a tiled TIFF.
constexpr qint64 maxImagePixels = qint64{256} << 20;

QStringList imageSuffixes();

/// Whether the file's content, whatever its name, is PNG, JPEG or TIFF.
bool isImageFile(const QString& path);

/// Reads a PNG, JPEG or TIFF image, with transparency laid over white. Throws Error.
Pixels readImage(const QString& path);

/// Pixels as the content of a png, jpg or tif file, or one plane of bytes as png. JPEG cannot hold the scale, which
/// may be empty. Throws Error.
QByteArray encodeImage(const cv::Mat& pixels, const QString& format, cv::Size2d mpp = {});

/// Writes the format that the suffix names, atomically. Throws Error.
void writeImage(const QString& path, const QImage& image);

} // namespace histolens
