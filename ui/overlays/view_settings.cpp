#include "ui/overlays/view_settings.h"

#include "ui/session/preferences.h"

namespace histolens {

// Only choices that cannot hide a finding or change a stain's look outlast the program.
ViewSettings::ViewSettings()
{
    m_options.colours = preferences::colourMap.get() == 0 ? ColourMap::Viridis : ColourMap::Cividis;
    m_options.brushPx = std::clamp(preferences::brushPx.get(), leastBrushPx, mostBrushPx);
    m_options.boxSide = std::max(1.0, preferences::boxSide.get());
    addLayer({.id = layers::heatmap, .name = "Heatmap", .opacity = OverlayStyle().heatOpacity});
    addLayer({.id = layers::contours, .name = "Contours"});
    addLayer({.id = layers::points, .name = "NMS points"});
    addLayer({.id = layers::mask, .name = "Tissue mask", .isVisible = false, .opacity = 0.8});
    addLayer({.id = layers::annotations, .name = "Annotations"});
    addLayer({.id = layers::review, .name = "Review"});
    addLayer({.id = layers::research, .name = "Research maps", .opacity = 0.65});
}

void ViewSettings::addLayer(Layer layer)
{
    constexpr double leastNoticeable = 0.15;
    if (const double saved = QSettings().value("opacity/" + layer.id).toDouble(); saved >= leastNoticeable) {
        layer.opacity = std::min(saved, 1.0);
    }
    m_layers.append(std::move(layer));
    Q_EMIT changed();
}

qsizetype ViewSettings::indexOf(const QString& id) const
{
    return std::ranges::find(m_layers, id, &Layer::id) - m_layers.begin();
}

const Layer& ViewSettings::layer(const QString& id) const
{
    return m_layers.at(indexOf(id));
}

void ViewSettings::setVisible(const QString& id, bool isVisible)
{
    m_layers[indexOf(id)].isVisible = isVisible;
    m_options.hidesAll = m_options.hidesAll && !isVisible;
    Q_EMIT changed();
}

void ViewSettings::reveal(const QString& id)
{
    setOpacity(id, layer(id).opacity > 0 ? layer(id).opacity : 1);
    setVisible(id, true);
}

void ViewSettings::beginReview()
{
    if (!std::exchange(m_hasReviewed, true)) {
        m_options.outlineOnly = true;
        setVisible(layers::points, false);
    }
}

void ViewSettings::setOpacity(const QString& id, double opacity)
{
    m_layers[indexOf(id)].opacity = std::clamp(opacity, 0.0, 1.0);
    QSettings().setValue("opacity/" + id, layer(id).opacity);
    Q_EMIT changed();
}

double ViewSettings::shownOpacity(const QString& id) const
{
    return layer(id).isVisible && !m_options.hidesAll ? layer(id).opacity : 0;
}

OverlayStyle ViewSettings::style(double threshold) const
{
    return {.threshold = threshold,
            .colours = m_options.colours,
            .outlineOnly = m_options.outlineOnly,
            .heatOpacity = shownOpacity(layers::heatmap),
            .contourOpacity = shownOpacity(layers::contours),
            .pointOpacity = shownOpacity(layers::points),
            .maskOpacity = shownOpacity(layers::mask)};
}

void ViewSettings::setAdjustment(const DisplayAdjustment& adjustment)
{
    m_adjustment = adjustment;
    m_adjuster = DisplayAdjuster(adjustment);
    Q_EMIT changed();
}

void ViewSettings::announce()
{
    preferences::colourMap.set(static_cast<int>(m_options.colours));
    preferences::brushPx.set(m_options.brushPx);
    preferences::boxSide.set(m_options.boxSide);
    Q_EMIT changed();
}

} // namespace histolens
