#pragma once

#include "core/render/badges.h"
#include "ui/overlays/scan_overlay.h"
#include "ui/overlays/tint.h"

class QPainter;

namespace histolens {

Legend legendOf(const ScanOverlay& overlay, bool isRaw, bool hasUnreadable);
/// One above the other, from the bottom right.
void paintLegends(QPainter& painter, QSize view, const std::vector<Legend>& legends);

} // namespace histolens
