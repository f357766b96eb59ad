#pragma once

#include "ui/session/session.h"
#include "ui/viewer/slide_view.h"

namespace histolens {

/// One, two or four views. Commands and panels work on the active one.
class ViewGrid : public QWidget {
    Q_OBJECT

public:
    static constexpr int mostViews = 4;

    ViewGrid(Session& session, ViewSettings& settings, QWidget* parent);

    SlideView& active() const { return *m_active; }
    SlideView& view(int index) const { return *m_views.at(index); }
    /// The active view's, or null.
    SlideDocument* document() const { return m_active->document(); }
    bool isEmpty() const;
    int count() const { return m_count; }

    /// A view that was closed meanwhile leaves it to the active one.
    void showIn(SlideView& view, SlideDocument* document);
    /// A new view starts on the active slide. The active view stays.
    void setCount(int count);
    /// Two linked views of the active slide, of which the second shows the session's compared model.
    void compareModels();
    bool isLinked() const { return m_isLinked; }
    void setLinked(bool isLinked) { m_isLinked = isLinked; }
    void setTool(ToolKind kind);
    /// Makes shapes of the vertices that were placed so far.
    void completeShapes();
    void setOverviewShown(bool isShown);
    void activateNext();

Q_SIGNALS:
    /// Another view or document is active, or the active document changed.
    void changed();
    /// Another document is active.
    void documentChanged();
    /// The active view's camera moved.
    void moved();
    void inspected(histolens::Level0Point place);
    void menuWanted(const QPoint& place);
    void pointed(const histolens::SlideView* view, std::optional<QPointF> position);

private:
    void activate(SlideView* view);
    void follow(SlideView* leader, const Camera& before);

    Session& m_session;
    std::vector<SlideView*> m_views;
    SlideView* m_active = nullptr;
    QMetaObject::Connection m_watch;
    QString m_activeKey;
    int m_count = 1;
    bool m_isLinked = false;
    bool m_isFollowing = false;
};

} // namespace histolens
