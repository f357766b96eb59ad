#pragma once

#include "core/render/shape_painter.h"
#include "ui/session/slide_document.h"
#include "ui/tools/tool.h"

namespace histolens {

class ClassBook;

/// What the tools that make and change shapes share.
class ShapeTool : public Tool {
public:
    explicit ShapeTool(SlideView& view);

    void paint(QPainter& painter, const QTransform& slideToScreen) const final;

protected:
    using Preview = std::function<void(QPainter&, const QTransform&)>;
    using Change = std::function<Edit(const ShownShapes&, const ShapeList& selected)>;

    SlideView& view() const { return m_view; }
    ShapeEditor& editor() const { return m_document.shapes(); }
    ClassBook& classes() const;
    QColor currentColour() const;
    /// Makes an edit, and shows `preview` until its result is there. What it leaves is selected.
    void submit(const QString& title, const Change& change, Preview preview);
    /// Adds a shape of the current class.
    void add(const Geometry& geometry);
    /// Erases with the area that `stroke` gives, or paints it in the current class. `start` is where it began.
    void applyStroke(const QString& title, const Pointer& start, bool erases, const std::function<Geometry()>& stroke,
                     Preview preview);
    /// The current class, which is shown from now on, as is the layer.
    QString classToDraw() const;

private:
    /// Paints the stroke in progress.
    virtual void paintStroke(QPainter& painter, const QTransform& slideToScreen) const = 0;

    SlideView& m_view;
    SlideDocument& m_document;
    std::vector<std::weak_ptr<const Preview>> m_previews;
};

void paintHandle(QPainter& painter, QPointF place);

} // namespace histolens
