#pragma once

#include <QColor>

namespace histolens {

inline QRgb premultiplied(QColor colour, double opacity)
{
    colour.setAlphaF(colour.alphaF() * static_cast<float>(opacity));
    return qPremultiply(colour.rgba());
}

/// Lays a premultiplied colour over a pixel, two channels at a time.
inline QRgb over(QRgb colour, QRgb pixel)
{
    const QRgb keep = 256 - (colour >> 24);
    const QRgb redBlue = (((pixel & 0xff00ff) * keep) >> 8) & 0xff00ff;
    const QRgb green = (((pixel & 0xff00) * keep) >> 8) & 0xff00;
    return (colour + redBlue + green) | 0xff000000;
}

/// A premultiplied colour at `share` out of 256 of its strength.
inline QRgb faded(QRgb colour, QRgb share)
{
    return ((((colour & 0xff00ff) * share) >> 8) & 0xff00ff) | ((((colour >> 8) & 0xff00ff) * share) & 0xff00ff00);
}

} // namespace histolens
