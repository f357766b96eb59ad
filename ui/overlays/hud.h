#pragma once

#include "core/render/badges.h"
#include "ui/overlays/scan_overlay.h"

namespace histolens {

/// At the bottom right.
void paintLegend(QPainter& painter, QSize view, const ScanOverlay& overlay, bool isRaw, bool hasUnreadable);

} // namespace histolens
