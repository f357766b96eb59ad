#pragma once

#include "core/geometry/handles.h"
#include "ui/tools/shape_tool.h"

namespace histolens {

/// Selects shapes, and drags the selected ones or their vertices. Any other drag is left to pan the slide.
class MoveTool : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

    bool takes(const Pointer& pointer) const override;
    void begin(const Pointer& pointer) override;
    void extend(const Pointer& pointer) override;
    void finish(const Pointer& pointer) override;
    void cancel() override { m_drag.reset(); }
    void click(const Pointer& pointer) override;
    bool doubleClick(const Pointer& pointer) override;

private:
    struct Drag {
        Pointer from;
        Pointer to;
        ShapeList shapes; ///< empty for a frame that selects
        std::optional<Handle> handle;
        bool hasMoved = false;

        void paint(QPainter& painter, const QTransform& slideToScreen) const;
        Geometry frame() const;
    };
    void paintStroke(QPainter& painter, const QTransform& slideToScreen) const override;
    ShapeList shapesAt(const Pointer& pointer) const;
    /// The selected shape, if it is the only one and its vertices are far enough apart on the screen to be picked.
    ShapePtr reshapable() const;
    std::optional<Handle> handleAt(const Pointer& pointer) const;
    bool grabsSelection(const Pointer& pointer) const;
    void reshape(const QString& title, const ShapePtr& shape, const std::function<Geometry()>& geometry,
                 Preview preview);

    std::optional<Drag> m_drag;
};

} // namespace histolens
