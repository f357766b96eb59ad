#pragma once

#include "core/embed/feature_set.h"
#include "ui/workbench.h"
#include <QPointer>
#include <QWidget>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace histolens {

class ModelBox;

/// What the panels share that look at a slide through an encoder. They work, and tint the slide, only while shown.
class EncoderPanel : public QWidget {
    Q_OBJECT

public:
    /// A panel behind another's tab is not shown, although Qt calls it visible.
    void setShown(bool isShown);
    bool isBusy() const { return m_job != 0; }

Q_SIGNALS:
    void idle();

protected:
    EncoderPanel(Workbench& bench, bool needsVit);

    /// The encoder is loaded, or another slide is active.
    virtual void restart() = 0;
    /// A click on the slide.
    virtual void inspect(Level0Point place) = 0;

    Workbench& bench() const { return m_bench; }
    QVBoxLayout& column() const { return *m_column; }
    /// Null until `restart`.
    const std::shared_ptr<const Model>& encoder() const { return m_encoder; }
    void say(const QString& text);
    /// On the active slide; an empty one clears it.
    void setTint(Tint tint);

    /// `work` runs in the background and returns what to do then, which a cancel drops. Its Error is said here.
    void run(const QString& title, const std::function<std::function<void()>(const JobControl&)>& work);
    void cancel();
    /// What work calls to have something done on the window's thread, unless the panel is gone by then.
    std::function<void(std::function<void()>)> poster();
    bool isShown() const { return m_isShown; }

private:
    void follow();

    Workbench& m_bench;
    QVBoxLayout* m_column;
    ModelBox* m_box;
    QLabel* m_status;
    std::shared_ptr<const Model> m_encoder;
    QPointer<SlideDocument> m_tinted;
    int m_job = 0;
    bool m_isShown = false;
};

/// A panel that needs the features of the active slide's tiles, and offers to make them.
class TilePanel : public EncoderPanel {
    Q_OBJECT

protected:
    explicit TilePanel(Workbench& bench);

    /// The tiles have come, or gone.
    virtual void useTiles() = 0;
    /// Null without any.
    const std::shared_ptr<const FeatureSet>& tiles() const { return m_tiles; }
    /// -1 if no tile is there.
    int tileAt(Level0Point place) const;

    void restart() final;

private:
    void load(bool mayEmbed);

    QPushButton* m_embed;
    QString m_subject; ///< the slide and the encoder that the tiles are of
    std::shared_ptr<const FeatureSet> m_tiles;
};

} // namespace histolens
