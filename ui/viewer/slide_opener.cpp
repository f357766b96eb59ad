#include "ui/viewer/slide_opener.h"

#include "core/base/files.h"
#include "core/report/slide_facts.h"
#include "core/slide/open_source.h"
#include "ui/session/preferences.h"

#include <QDir>

namespace histolens {

void SlideOpener::open(const QStringList& paths, std::optional<double> mpp)
{
    if (paths.isEmpty()) {
        return;
    }
    const auto slides = std::make_shared<QStringList>();
    const auto find = [=](const JobControl&) { *slides = expandFolders(paths, slideSuffixes()); };
    m_session.runJob("Looking for slides", find, [this, paths, slides, mpp] {
        if (mpp) {
            m_givenMpp = *mpp;
            m_givenCount = slides->size();
            m_givenFor = *slides;
        }
        if (*slides != paths || paths.size() > 1) {
            Q_EMIT listed(paths.size() == 1 ? QDir(paths.first()).dirName() : "Chosen slides", *slides);
        }
        openOne(slides->first());
        m_session.worklist().groupByName(*slides);
    });
}

void SlideOpener::openOne(const QString& path)
{
    m_jobs[&m_views.active()] = m_session.open(path, claimView(preferences::scanOnOpening.get(), path));
}

void SlideOpener::openAt(const QString& path, const Level0Rect& box, double leastUm)
{
    SlideView* view = &m_views.active();
    const auto moveThere = [=](const SlideDocument& document) {
        if (view->document() == &document && box != Level0Rect()) {
            const double least = leastUm / document.info().mpp.value_or(Mpp::square(1)).mean();
            const double reach = std::max({box.width, box.height, least / 2});
            view->navigator().moveTo(view->camera().fitting(Level0Rect::around(box.centre(), reach), view->size()),
                                     Navigator::Motion::AtOnce);
        }
    };
    if (view->document() != nullptr && view->document()->slide().path() == path) {
        moveThere(*view->document());
        return;
    }
    m_jobs[view] = m_session.open(path, [moveThere, show = claimView(false, path)](SlideDocument& document) {
        show(document);
        moveThere(document);
    });
}

void SlideOpener::openDemo()
{
    m_jobs[&m_views.active()] = m_session.openDemo(claimView(true, {}));
}

Session::OnOpened SlideOpener::claimView(bool scans, const QString& path)
{
    SlideView* view = &m_views.active();
    m_session.jobs().cancel(m_jobs.value(view));
    return [this, view, scans, path, request = ++m_requests[view]](SlideDocument& document) {
        if (request != m_requests[view]) {
            return;
        }
        if (m_givenFor.removeOne(path) && takesGivenScale(document.info(), m_givenCount)) {
            document.setCalibration(Mpp::square(m_givenMpp));
        }
        if (!document.isShown()) {
            m_session.offerWork(document);
        }
        m_views.showIn(*view, &document);
        if (scans) {
            document.scan().start();
        }
        Q_EMIT opened();
    };
}

} // namespace histolens
