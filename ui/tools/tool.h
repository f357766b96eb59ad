#pragma once

#include "ui/session/slide_document.h"

class QPainter;

namespace histolens {

enum class ToolKind : std::uint8_t { Move, Ruler, Include, Exclude };

/// What a drag does on one slide, other than moving it. Points come from the mouse or the keyboard.
class Tool {
public:
    Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    virtual void begin(Level0Point point) = 0;
    /// `zoom` is screen pixels for each level-0 pixel.
    virtual void extend(Level0Point point, double zoom) = 0;
    virtual void finish() = 0;
    /// Drops a stroke in progress, and anything that the tool still shows.
    virtual void cancel() = 0;
    virtual void paint(QPainter& painter, const QTransform& slideToScreen) const = 0;
};

/// Null for Move.
std::unique_ptr<Tool> makeTool(ToolKind kind, SlideDocument& document);

} // namespace histolens
