#include "ui/viewer/view_grid.h"

#include <QGridLayout>

namespace histolens {

ViewGrid::ViewGrid(Session& session, ViewSettings& settings, QWidget* parent) : QWidget(parent), m_session(session)
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    for (int index = 0; index < mostViews; ++index) {
        SlideView* view = m_views.emplace_back(new SlideView(settings, this));
        connect(view, &SlideView::activated, this, [this, view] {
            if (view != m_active) {
                activate(view);
            }
        });
        connect(view, &QWidget::customContextMenuRequested, this, [this, view](const QPoint& place) {
            activate(view);
            Q_EMIT menuWanted(place);
        });
        connect(
            view, &SlideView::toolDone, this,
            [this] {
                setTool(ToolKind::Move);
                Q_EMIT changed();
            },
            Qt::QueuedConnection);
        connect(view, &SlideView::inspected, this, &ViewGrid::inspected);
        connect(view, &SlideView::pointed, this, [this, view](std::optional<QPointF> at) { Q_EMIT pointed(view, at); });
        connect(&view->navigator(), &Navigator::moved, this,
                [this, view](const Camera& before) { follow(view, before); });
    }
    connect(&session, &Session::aboutToClose, this, [this](const SlideDocument* document) {
        for (SlideView* view : m_views) {
            if (view->document() == document) {
                showIn(*view, nullptr);
            }
        }
    });
    m_active = m_views.front();
    setCount(1);
}

bool ViewGrid::isEmpty() const
{
    return std::ranges::none_of(m_views, [](const SlideView* view) { return view->document() != nullptr; });
}

void ViewGrid::showIn(SlideView& view, SlideDocument* document)
{
    (view.isHidden() ? *m_active : view).setDocument(document);
    activate(m_active);
}

void ViewGrid::setCount(int count)
{
    if (const auto active = std::ranges::find(m_views, m_active); active - m_views.begin() >= count) {
        std::iter_swap(active, m_views.begin());
    }
    auto* grid = qobject_cast<QGridLayout*>(layout());
    for (int index = 0; index < mostViews; ++index) {
        SlideView* view = m_views[index];
        grid->removeWidget(view);
        grid->addWidget(view, index / 2, index % 2);
        if (index >= count) {
            view->setDocument(nullptr);
        } else if (view->isHidden() && view->document() == nullptr) {
            view->setDocument(document());
        }
        view->setVisible(index < count);
        if (count == 1) {
            view->setComparison(false, false);
        }
    }
    m_count = count;
    activate(m_active);
}

void ViewGrid::compareModels()
{
    SlideDocument* shown = document();
    if (shown == nullptr) {
        return;
    }
    const Camera camera = m_active->camera();
    setCount(2);
    for (int index = 0; index < 2; ++index) {
        m_isLinked = false;
        m_views[index]->setDocument(shown);
        m_views[index]->setComparison(index == 1, true);
        m_views[index]->navigator().moveTo(camera, Navigator::Motion::AtOnce);
        m_views[index]->scan().start();
    }
    m_isLinked = true;
    activate(m_active);
}

void ViewGrid::setTool(ToolKind kind)
{
    for (SlideView* view : m_views) {
        view->input().setTool(kind);
    }
}

void ViewGrid::completeShapes()
{
    for (SlideView* view : m_views) {
        view->input().completeShape();
    }
}

void ViewGrid::setOverviewShown(bool isShown)
{
    for (SlideView* view : m_views) {
        view->setOverviewShown(isShown);
    }
}

void ViewGrid::activateNext()
{
    activate(m_views[(std::ranges::find(m_views, m_active) - m_views.begin() + 1) % m_count]);
    m_active->setFocus();
}

void ViewGrid::activate(SlideView* view)
{
    m_active = view;
    setFocusProxy(view);
    for (SlideView* one : m_views) {
        one->setAmongOthers(m_count > 1, one == view);
    }
    disconnect(m_watch);
    if (const SlideDocument* shown = document()) {
        m_watch = connect(shown, &SlideDocument::changed, this, &ViewGrid::changed);
        m_session.jobs().setForeground(shown->key());
    }
    if (const QString key = document() != nullptr ? document()->key() : QString();
        std::exchange(m_activeKey, key) != key) {
        m_session.worklist().setFocus(key);
        Q_EMIT documentChanged();
    }
    Q_EMIT changed();
    Q_EMIT moved();
}

void ViewGrid::follow(SlideView* leader, const Camera& before)
{
    if (leader == m_active) {
        Q_EMIT moved();
    }
    if (!m_isLinked || std::exchange(m_isFollowing, true)) {
        return;
    }
    for (SlideView* view : m_views) {
        if (view != leader && view->document() != nullptr) {
            view->navigator().moveTo(view->camera().following(before, leader->camera()), Navigator::Motion::AtOnce);
        }
    }
    m_isFollowing = false;
}

} // namespace histolens
