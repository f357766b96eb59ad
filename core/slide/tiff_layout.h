#pragma once

#include "core/image/jpeg.h"

#include <QMap>
#include <vector>

namespace histolens {

/// Where the tiles of one tiled TIFF directory lie.
struct TiledDirectory {
    struct Span {
        qint64 offset = 0;
        qint64 bytes = 0;
    };

    cv::Size size;
    cv::Size tileSize;
    std::vector<Span> tiles;  ///< row by row
    bool isPlainJpeg = false; ///< three interleaved 8-bit channels, RGB or YCbCr
    JpegContext jpeg;
};

struct TiffLayout {
    std::vector<TiledDirectory> directories; ///< largest first
    QMap<QString, QString> resolution;       ///< the first directory's tags, under OpenSlide's names
};

bool hasTiffSignature(const QString& path);

/// Throws Error if the file is damaged, or ends before any of its strips or tiles does.
TiffLayout readTiffLayout(const QString& path);

} // namespace histolens
