#include "core/image/image_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/jpeg.h"

#include "core/image/png.h"
#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QImageWriter>
#include <QMimeDatabase>

namespace histolens {
namespace {

QString contentType(const QString& path)
{
    return QMimeDatabase().mimeTypeForFile(path, QMimeDatabase::MatchContent).name();
}

Pixels readWithQt(const QString& path)
{
    constexpr int maxMegabytes = (maxImagePixels * 8) >> 20; // sixteen bits a channel
    QImageReader::setAllocationLimit(maxMegabytes);
    QImageReader reader(path);
    reader.setDecideFormatFromContent(true);
    if (const QSize size = reader.size(); qint64{size.width()} * size.height() > maxImagePixels) {
        throw Error(QString("the image has more than the limit of %1 megapixels; save it as a tiled TIFF")
                        .arg(maxImagePixels >> 20));
    }
    QImage image = reader.read().convertToFormat(QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) {
        throw Error(reader.error() == QImageReader::UnsupportedFormatError ? "this is not a PNG, JPEG or TIFF image"
                                                                           : "the image is damaged or truncated");
    }
    Pixels pixels = viewAsPixels(image).clone();
    flatten(pixels, rgb(255, 255, 255));
    return pixels;
}

} // namespace

QStringList imageSuffixes()
{
    return {"png", "jpg", "jpeg", "tif", "tiff"};
}

bool isImageFile(const QString& path)
{
    return QStringList{"image/png", "image/jpeg", "image/tiff"}.contains(contentType(path));
}

Pixels readImage(const QString& path)
{
    requireFile(path);
    // Qt's JPEG reader reports success for a truncated file.
    const QByteArray jpeg = contentType(path) == "image/jpeg" ? readFile(path, maxImagePixels * 4) : QByteArray();
    try {
        return jpeg.isEmpty() ? readWithQt(path) : decodeJpeg(jpeg, maxImagePixels);
    } catch (const Error& error) {
        throw Error(path, messageOf(error));
    }
}

QByteArray encodeImage(const cv::Mat& pixels, const QString& format, cv::Size2d mpp)
{
    if (format == "png") {
        return encodePng(pixels, mpp);
    }
    QImage image = viewAsImage(pixels);
    if (!mpp.empty() && format == "tif") {
        image.setDotsPerMeterX(cvRound(1e6 / mpp.width));
        image.setDotsPerMeterY(cvRound(1e6 / mpp.height));
    }
    QBuffer file;
    QImageWriter writer(&file, format.toLatin1());
    writer.setQuality(95);
    if (!writer.write(image)) {
        throw Error("the image cannot be written: " + writer.errorString());
    }
    return file.data();
}

void writeImage(const QString& path, const QImage& image)
{
    QImage opaque = image.convertToFormat(QImage::Format_RGB32);
    QByteArray content;
    try {
        content = encodeImage(viewAsPixels(opaque), QFileInfo(path).suffix().toLower());
    } catch (const Error& error) {
        throw Error(path, messageOf(error));
    }
    writeFile(path, content);
}

} // namespace histolens
