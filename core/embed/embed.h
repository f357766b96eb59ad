#pragma once

#include "core/detect/windows.h"

namespace histolens {

struct TileFeatures {
    cv::Mat1f features;
    std::vector<Level0Point> corners; ///< top-left
};

/// Embeds the tiles of an area, and hands them over a few at a time, always in the same order.
/// Returns how many were unreadable. Throws Cancelled.
qint64 embedTiles(const Slide& slide, const ScanArea& area, const Engine& engine, int threads, const JobControl& job,
                  const std::function<void(const TileFeatures&)>& take);

struct EmbedOptions {
    QStringList inputs; ///< one slide, or images and folders of them
    QString out;
    std::optional<double> mpp;
    Precision precision = Precision::Auto;
    int threads = 0;
};

struct EmbedOutcome {
    qint64 rows = 0;
    Precision precision = Precision::Auto;
    qint64 unreadableTiles = 0;
    QStringList errors; ///< one for each image that could not be read
};

/// Writes a feature file. Throws Error and Cancelled.
EmbedOutcome embedToFile(const Model& encoder, const EmbedOptions& options, const JobControl& job);

/// The same for a slide, in place of the inputs.
EmbedOutcome embedSlide(const Slide& slide, const Model& encoder, const EmbedOptions& options, const JobControl& job);

} // namespace histolens
