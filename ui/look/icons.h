#pragma once

#include <QIcon>

namespace histolens {

/// One of resources/icons, drawn at any scale in the theme's text colour.
QIcon themedIcon(const QString& name);

/// A square of one colour.
QIcon swatchIcon(QRgb colour);

} // namespace histolens
