#pragma once

#include "core/embed/attention.h"
#include <QColor>

namespace histolens {

/// The colours end at this many times a patch's even share.
constexpr int attentionRange = 3;

/// From black through red to yellow, which no score has.
QList<QColor> attentionColours();
/// A pixel for each patch.
QImage attentionImage(const cv::Mat1f& weights);
/// Such as "layer 11, head 2".
QString choiceText(const Model& model, const AttentionChoice& choice);

/// Writes the tissue under its attention as `path`, and the raw weights with their settings as JSON beside it.
/// Throws Error.
void writeAttention(const QString& path, const Slide& slide, const Model& model,
                    const std::vector<TileAttention>& tiles, const AttentionChoice& choice);

struct AttentionOptions {
    QString input;
    QString out;
    QString region; ///< see regionsOf; a slide needs one
    std::optional<double> mpp;
    std::optional<Level0Point> query;
    AttentionChoice choice;
    int threads = 0;
};

/// Returns the number of tiles. Throws Error and Cancelled.
std::size_t exportAttention(const Model& model, const AttentionOptions& options, const JobControl& job);
QString attentionValuesPath(const QString& picturePath);

} // namespace histolens
