#pragma once

#include "core/slide/geometry.h"
#include <QImage>
#include <QMap>

class QPainter;

namespace histolens {

/// What the colours over a slide mean.
struct Legend {
    QString title;
    QList<QColor> colours;
    QStringList labels; ///< of the two ends of a bar, or of each colour
    bool hasBar = false;
    bool showsNotAnalysed = false;
    bool showsUnreadable = false;
};

/// Small pictures that are stretched over parts of a slide, such as attention or similarity.
struct Tint {
    struct Piece {
        Level0Rect box;
        QImage image; ///< premultiplied
    };

    std::vector<Piece> pieces;
    std::vector<Level0Rect> marks; ///< outlined, such as the query
    bool isSmooth = false;
    Legend legend; ///< none without a title
};

/// By whose they are.
using Tints = QMap<QString, Tint>;

void paintTints(QPainter& painter, const Tints& tints, const QTransform& slideToScreen, double opacity);

} // namespace histolens
