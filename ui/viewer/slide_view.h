#pragma once

#include "core/render/frame.h"
#include "ui/overlays/scan_overlay.h"
#include "ui/viewer/navigator.h"
#include "ui/viewer/tile_loader.h"
#include "ui/viewer/view_input.h"

#include <QWidget>

namespace histolens {

class Overview;

/// Shows one slide under its overlays. It draws on the processor, and repaints only what has changed.
class SlideView : public QWidget {
    Q_OBJECT

public:
    SlideView(ViewSettings& settings, QWidget* parent);
    ~SlideView() override;

    /// Null shows nothing. The view must be told before a document goes.
    void setDocument(SlideDocument* document);
    SlideDocument* document() const { return m_document; }
    /// The scan that it shows, which needs a document.
    SlideScan& scan() const { return m_showsComparison ? m_document->comparison() : m_document->scan(); }
    ScanOverlay overlay() const { return {*m_document, scan(), m_settings}; }
    bool showsComparison() const { return m_showsComparison; }
    /// Whether its scans are by the session's second model. With `namesModel`, it says whose they are.
    void setComparison(bool showsComparison, bool namesModel);
    ViewSettings& settings() const { return m_settings; }
    Navigator& navigator() { return m_navigator; }
    const Camera& camera() const { return m_navigator.camera(); }
    ViewInput& input() { return m_input; }

    Level0Point slidePointAt(QPointF position) const { return camera().slidePointAt(position, size()); }
    void fitTissue(Navigator::Motion motion);
    /// Among several views, each shows its slide's name and whether it is the active one.
    void setAmongOthers(bool isAmongOthers, bool isActive);
    void setOverviewShown(bool isShown);

    /// Whether all that is on the screen was drawn from the sharp level.
    bool isSharp() const
    {
        return m_document != nullptr && !m_hasMoved && !m_frame.isOutdated() && m_frame.blurred().isEmpty();
    }
    /// The view with its overlays, scale bar and legend, and with nothing that names the slide.
    QImage picture();

Q_SIGNALS:
    void activated();
    /// The pointer moved over the view, or left it.
    void pointed(std::optional<QPointF> position);
    void painted();
    /// A click with the tool that looks into models.
    void inspected(histolens::Level0Point place);
    /// A tool for one stroke has made it.
    void toolDone();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QSize deviceSize() const;
    QTransform toDevice(const Camera& camera) const;
    void invalidate();
    void followCamera(const Camera& before);
    void sharpen(const std::vector<TileAddress>& tiles, bool isLast);
    void showArrivals();
    bool requestTiles();
    std::vector<TileAddress> guessTiles() const;
    Camera cameraFor(const ReviewItem& item) const;
    void showReviewItem();
    void noteSeen();
    Scene scene() const;
    void drawFrame();
    bool drawPassingFrame(const QPainter& painter, const QRegion& region);
    void paintOver(QPainter& painter);
    void paintBadges(QPainter& painter, bool withName) const;
    void placeOverview();

    ViewSettings& m_settings;
    SlideDocument* m_document = nullptr;
    Navigator m_navigator{*this};
    ViewInput m_input{*this};
    std::unique_ptr<TileLoader> m_loader;
    Overview* m_overview;

    Frame m_frame;           ///< the slide and the layers that are made of cells
    bool m_hasMoved = false; ///< since the frame was drawn
    QPointF m_motion;        ///< of the slide in the last step, in device pixels
    QRegion m_arrivals;      ///< in device pixels
    QTimer m_patience;       ///< runs while a repaint waits for more tiles

    QTimer m_glance;            ///< runs from a move until the place counts as looked at
    bool m_keepsFitted = false; ///< until the user moves it, the tissue follows the view's size
    bool m_showsComparison = false;
    bool m_namesModel = false;
    bool m_isAmongOthers = false;
    bool m_isActive = true;
    bool m_wantsOverview = true;
};

} // namespace histolens
