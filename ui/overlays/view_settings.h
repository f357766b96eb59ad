#pragma once

#include "core/render/display_adjustment.h"
#include "core/render/overlay_style.h"

#include <QObject>

namespace histolens {

/// An entry of the layer list.
struct Layer {
    QString id;
    QString name;
    bool isVisible = true;
    double opacity = 1;
};

namespace layers {

constexpr auto heatmap = "heatmap";
constexpr auto contours = "contours";
constexpr auto points = "points";
constexpr auto mask = "mask";
constexpr auto annotations = "annotations";
constexpr auto review = "review";
constexpr auto research = "research";

} // namespace layers

/// How all views show their slides and overlays.
class ViewSettings : public QObject {
    Q_OBJECT

public:
    static constexpr int leastBrushPx = 4;
    static constexpr int mostBrushPx = 300;

    struct Options {
        bool hidesAll = false;
        bool outlineOnly = false;
        bool showsRaw = false;
        // For a model with several classes. With neither, its tumour class is shown if it has one.
        QString shownClass;
        bool showsClassMap = false;
        ColourMap colours = ColourMap::Viridis;
        bool fillsShapes = false;
        bool showsNames = true;
        bool showsSeen = false;
        int brushPx = 0;    ///< its width on the screen
        double boxSide = 0; ///< in µm, or in pixels on a slide with no scale

        bool operator==(const Options&) const = default;
    };

    ViewSettings();

    /// The layer's opacity is the one that the user last chose, if any.
    void addLayer(Layer layer);
    const QList<Layer>& layers() const { return m_layers; }
    const Layer& layer(const QString& id) const;
    /// Showing a layer also ends "hide all".
    void setVisible(const QString& id, bool isVisible);
    /// Also raises an opacity that is too low to see.
    void reveal(const QString& id);
    /// The first time, it clears the cells of the heatmap and the points.
    void beginReview();
    void setOpacity(const QString& id, double opacity);
    /// Zero for a layer that is hidden in any way.
    double shownOpacity(const QString& id) const;

    const Options& options() const { return m_options; }
    template <typename Value>
    void set(Value Options::* option, const Value& value)
    {
        if (std::exchange(m_options.*option, value) != value) {
            announce();
        }
    }
    OverlayStyle style(double threshold) const;

    const DisplayAdjustment& adjustment() const { return m_adjustment; }
    const DisplayAdjuster& adjuster() const { return m_adjuster; }
    void setAdjustment(const DisplayAdjustment& adjustment);

Q_SIGNALS:
    void changed();

private:
    qsizetype indexOf(const QString& id) const;
    void announce();

    QList<Layer> m_layers;
    bool m_hasReviewed = false;
    Options m_options;
    DisplayAdjustment m_adjustment;
    DisplayAdjuster m_adjuster;
};

} // namespace histolens
