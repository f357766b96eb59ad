#include "ui/session/worklist.h"

#include "core/review/review_store.h"
#include "ui/session/preferences.h"
#include "ui/session/session.h"

#include <ranges>

namespace histolens {

Worklist::Worklist(Session& session) : m_session(session)
{
    m_ticker.setInterval(300);
    m_ticker.callOnTimeout(this, &Worklist::scanAhead);
    connect(&session, &Session::scanStateChanged, this, [this](const QString& key) {
        if (caseOf(key) != nullptr) {
            reload();
        }
    });
    connect(&session, &Session::slidesChanged, this, &Worklist::reload);
}

const Case* Worklist::caseOf(const QString& key) const
{
    const auto found = std::ranges::find_if(cases(), [&](const Case& one) {
        return std::ranges::any_of(one.slides, [&](const CaseSlide& slide) { return slide.record.key == key; });
    });
    return found == cases().end() ? nullptr : &*found;
}

std::optional<ScanState> Worklist::scanOf(const QString& key) const
{
    return m_content.scans.contains(key) ? std::optional(m_content.scans[key]) : std::nullopt;
}

Worklist::Content Worklist::load(const Workspace& workspace, const QString& model, bool bySuspicion)
{
    Content content{.cases = loadCases(workspace)};
    QHash<QString, double> suspicion;
    for (const Case& one : content.cases) {
        for (const auto& [record, review] : one.slides) {
            if (const auto state = workspace.results().scanState(record.key);
                state && review.isHe() && (state->model == model || review.completion)) {
                content.scans.insert(record.key, *state);
                suspicion[one.name] = std::max(suspicion[one.name], state->score);
            }
        }
    }
    if (bySuspicion) {
        std::ranges::stable_sort(content.cases, std::greater(),
                                 [&](const Case& one) { return suspicion.value(one.name); });
    }
    return content;
}

void Worklist::reset()
{
    m_content = {};
    m_tried.clear();
    Q_EMIT changed();
    reload();
}

void Worklist::reload()
{
    m_isOutdated = m_isLoading;
    if (std::exchange(m_isLoading, true)) {
        return;
    }
    m_session.store()
        .run(std::bind_back(load, m_session.model()->identity(), preferences::sortBySuspicion.get()))
        .then(this, [this, folder = m_session.workspace().folder()](Content content) {
            m_isLoading = false;
            if (folder == m_session.workspace().folder()) {
                m_content = std::move(content);
                m_ticker.start();
                Q_EMIT changed();
            }
            if (m_isOutdated) {
                reload();
            }
        });
}

void Worklist::scanAhead()
{
    if (m_isLoading || std::ranges::any_of(m_session.jobs().jobs(), [](const JobStatus& job) {
            return job.state != JobStatus::State::Failed;
        })) {
        return;
    }
    const Case* own = caseOf(m_focus);
    const auto urgency = [&](const Case& one, const CaseSlide& slide) {
        return std::pair(slide.record.key == m_focus, &one == own);
    };
    std::optional<std::pair<std::pair<bool, bool>, SlideRecord>> next;
    for (const Case& one : cases()) {
        for (const CaseSlide& slide : one.slides) {
            const auto& [record, review] = slide;
            const bool isDue = review.isHe() && !review.completion && !record.size.empty() &&
                               !m_tried.contains(record.key) &&
                               scanOf(record.key).value_or(ScanState()).scannedShare < 1;
            if (isDue && (!next || urgency(one, slide) > next->first)) {
                next = {urgency(one, slide), record};
            }
        }
    }
    if (!next || !preferences::scanAhead.get() || !m_session.model()->findsTumour()) {
        m_ticker.stop();
        return;
    }
    m_tried.insert(next->second.key);
    if (SlideDocument* open = m_session.document(next->second.key)) {
        if (open->scan().state() != SlideScan::State::Partial) {
            open->scan().start();
        }
    } else if (QFile::exists(next->second.path)) {
        m_session.open(next->second.path, [](SlideDocument& document) { document.scan().start(); });
    }
}

void Worklist::groupByName(const QStringList& paths)
{
    if (std::ranges::any_of(paths, [](const QString& path) { return placementByName(path).has_value(); })) {
        place([paths] { return casesByName(paths); }, Placing::OnlyNew);
    }
}

void Worklist::place(const std::function<std::vector<CaseEntry>()>& entries, Placing placing)
{
    m_session.runJob(
        "Grouping slides into cases",
        [=, prepared = m_session.store().run([](const Workspace&) {}),
         workspace = m_session.workspace()](const JobControl& job) mutable {
            prepared.waitForFinished();
            placeSlides(workspace, entries(), placing, job);
        },
        [this] {
            m_session.refreshWork();
            Q_EMIT m_session.slidesChanged();
            Q_EMIT grouped();
        });
}

} // namespace histolens
