#pragma once

#include "core/image/pixels.h"
#include "core/slide/geometry.h"

#include <QMap>
#include <QStringList>
#include <optional>

namespace histolens {

struct Level {
    cv::Size size;
    double downsample = 1;
    cv::Size tileSize{512, 512};

    /// The pixels of a tile; those at the right and bottom edges are cut short.
    cv::Rect tileArea(cv::Point tile) const
    {
        return cv::Rect({tile.x * tileSize.width, tile.y * tileSize.height}, tileSize) & cv::Rect({}, size);
    }

    /// The columns and rows of the tiles that hold any of `area`.
    cv::Rect tilesOver(cv::Rect area) const
    {
        area &= cv::Rect({}, size);
        const auto tileAt = [&](cv::Point at) { return cv::Point(at.x / tileSize.width, at.y / tileSize.height); };
        return area.empty() ? cv::Rect()
                            : cv::Rect(tileAt(area.tl()), tileAt(area.br() - cv::Point(1, 1)) + cv::Point(1, 1));
    }
};

struct SlideInfo {
    QString format;
    std::vector<Level> levels; ///< those in the file, finest first
    Level0Rect bounds;         ///< the part that was scanned
    std::optional<Mpp> mpp;    ///< empty unless the file has a believable one
    QString mppSource;
    std::optional<double> objectivePower;
    Colour background = rgb(255, 255, 255);
    QByteArray iccProfile;
    bool synthetic = false;

    // These two can identify a patient.
    QMap<QString, QString> properties;
    QStringList associatedImages;

    cv::Size size() const { return levels.front().size; }
};

/// The TIFF image description by which a slide that was drawn by code is known.
constexpr auto syntheticDescription = "Synthetic slide drawn by Histolens. It is not real tissue.";

} // namespace histolens
