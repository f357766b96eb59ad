#pragma once

#include "core/render/overlay_painter.h"
#include "ui/overlays/view_settings.h"
#include "ui/session/slide_document.h"

namespace histolens {

/// A document's scan as the settings show it. It refers to both, and is made for one frame.
class ScanOverlay {
public:
    ScanOverlay(const SlideDocument& document, const SlideScan& scan, const ViewSettings& settings);

    const Model& model() const { return m_scan->model(); }
    bool showsClassMap() const { return m_showsClassMap; }
    bool showsTumour() const { return !m_showsClassMap && m_class == model().positive; }
    /// Of the heatmap.
    QString className() const { return model().classes.value(m_class); }
    /// Such as "Score 0.93", for a place on the slide.
    QString scoreText(Level0Point point) const;

    const OverlayStyle& style() const { return m_style; }
    /// Null before a scan.
    const HeatPicture& heat() const { return *m_heat; }
    bool showsMap() const { return !m_heat->isNull() && (m_style.heatOpacity > 0 || m_style.contourOpacity > 0); }

    OverlayPainter cells(const QTransform& slideToDevice, double deviceScale) const;
    /// The points, and the outlines of the user's edits to the mask.
    void paintMarks(QPainter& painter, const QTransform& slideToScreen) const;

private:
    const SlideDocument* m_document;
    const SlideScan* m_scan;
    const HeatPicture* m_heat = nullptr;
    int m_class = 0;
    bool m_showsClassMap = false;
    OverlayStyle m_style;
};

/// Draws a line that shows on tissue of any colour.
void strokeWithHalo(QPainter& painter, const QPainterPath& path, const QPen& pen);

QPen editPen(bool include);

} // namespace histolens
