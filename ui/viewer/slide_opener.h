#pragma once

#include "ui/viewer/view_grid.h"

namespace histolens {

/// Brings slides into the active view, wherever the request came from.
class SlideOpener : public QObject {
    Q_OBJECT

public:
    SlideOpener(Session& session, ViewGrid& views) : m_session(session), m_views(views) {}

    /// Opens one slide. Several, or the slides in a folder, are listed, and the first of them is opened.
    /// `mpp` is applied as on the command line.
    void open(const QStringList& paths, std::optional<double> mpp = {});
    /// Opens a slide without changing the list.
    void openOne(const QString& path);
    /// Shows a place of a slide, with this much around it at least. An empty box at the origin leaves the view as it
    /// was.
    void openAt(const QString& path, const Level0Rect& box, double leastUm = 0);
    void openDemo();

Q_SIGNALS:
    void listed(const QString& title, const QStringList& paths);
    void opened();

private:
    /// A later request for the same view takes the place of an earlier one.
    Session::OnOpened claimView(bool scans, const QString& path);

    Session& m_session;
    ViewGrid& m_views;
    QHash<const SlideView*, int> m_jobs;
    QHash<const SlideView*, int> m_requests;
    double m_givenMpp = 0;
    qsizetype m_givenCount = 0;
    QStringList m_givenFor; ///< the slides that it was given with and that have not been opened yet
};

} // namespace histolens
