#include "ui/session/slide_scan.h"

#include "core/base/process.h"
#include "core/detect/scan_plan.h"
#include "core/job/parallel.h"
#include "ui/session/session.h"

#include <QFileInfo>
#include <QPointer>

namespace histolens {

/// All that belongs to one scale. Jobs share it, so it outlives a document that is closed in mid-scan.
struct SlideScan::Plan {
    ScanArea area; ///< without the edits
    std::unique_ptr<StoredScan> stored;
    QString refusal;
    Analyser analyser;

    ScanArea areaWith(const std::vector<AreaEdit>& edits) const
    {
        return {.grid = area.grid, .tissue = area.tissue, .edits = edits};
    }
};

struct SlideScan::Focus {
    std::atomic<double> x = 0;
    std::atomic<double> y = 0;
};

namespace {

constexpr int leastRefreshMs = 120;

QThreadPool& analysisThreads()
{
    static QThreadPool pool;
    return pool;
}

} // namespace

SlideScan::SlideScan(Session& session, const SlideDocument& document)
    : m_session(session), m_document(document), m_focus(std::make_shared<Focus>())
{
    m_refreshTimer.setInterval(leastRefreshMs);
    connect(&m_refreshTimer, &QTimer::timeout, this, [this] {
        if (m_document.isShown() && !m_isAnalysing) {
            analyse();
        }
    });
}

SlideScan::~SlideScan()
{
    blockSignals(true); // the document is half gone
    cancelJobs();
}

void SlideScan::cancelJobs()
{
    m_refreshTimer.stop();
    m_session.jobs().cancel(std::exchange(m_prepareJob, 0));
    m_session.jobs().cancel(std::exchange(m_scanJob, 0));
}

SlideScan::State SlideScan::state() const
{
    if (m_plan && !m_plan->stored) {
        return State::Refused;
    }
    if (m_scanJob != 0 || m_isWanted || m_refreshTimer.isActive()) {
        return State::Running;
    }
    if (m_analysis.mask.isNull()) {
        return m_plan || m_prepareJob != 0 ? State::Preparing : State::NotStarted;
    }
    if (m_analysis.coverage.pendingMm2 == 0) {
        return State::Complete;
    }
    return m_analysis.coverage.scannedShare() > 0 ? State::Partial : State::NotStarted;
}

bool SlideScan::hasMap() const
{
    const State now = state();
    return !m_analysis.smoothed.isNull() && (now == State::Running || now == State::Partial || now == State::Complete);
}

std::optional<SlideResult> SlideScan::result() const
{
    if (!hasResult() || !m_mpp) {
        return std::nullopt;
    }
    return SlideResult{.mpp = *m_mpp,
                       .precision = m_plan->stored->precision(),
                       .settings = m_analysis.settings,
                       .edits = m_edits,
                       .map = m_analysis.smoothed.map(),
                       .coverage = m_analysis.coverage,
                       .findings = m_analysis.findings};
}

void SlideScan::setFocus(Level0Point point)
{
    m_focus->x = point.x;
    m_focus->y = point.y;
}

void SlideScan::follow(std::optional<Mpp> mpp, const std::vector<AreaEdit>& edits)
{
    const bool isEdited = std::exchange(m_edits, edits) != edits;
    if (std::exchange(m_mpp, mpp) != mpp || (!m_plan && m_prepareJob == 0)) {
        prepare();
    } else if (isEdited && hasMap() && state() != State::Partial) {
        cancelJobs();
        start();
    }
    analyse();
}

void SlideScan::prepare()
{
    cancelJobs();
    m_plan.reset();
    m_analysis = {};
    m_problem.clear();
    const auto plan = std::make_shared<Plan>();
    const auto work = [plan, slide = m_document.opened().slide, mpp = m_mpp, model = m_session.model(),
                       folder = m_session.workspace().results().slideFolder(m_document.key())](const JobControl& job) {
        try {
            plan->area = planScan(*slide, mpp, *model, 0, job);
            plan->stored = std::make_unique<StoredScan>(folder, plan->area.grid, *model, Precision::Auto);
        } catch (const Error& error) {
            plan->refusal = messageOf(error).replace(slide->path(), QFileInfo(slide->path()).fileName());
        }
    };
    const auto onEnd = [this, alive = QPointer(this), plan](const JobStatus& status) {
        if (!alive || status.id != m_prepareJob) {
            return;
        }
        m_prepareJob = 0;
        m_plan = status.state == JobStatus::State::Done ? plan : nullptr;
        m_problem = plan->refusal + status.failure;
        if (std::exchange(m_isWanted, false) && m_plan) {
            start();
        }
        analyse();
        Q_EMIT changed();
    };
    m_prepareJob = m_session.jobs().submit({.title = "Preparing " + m_document.name(), .work = work, .onEnd = onEnd});
}

void SlideScan::start()
{
    if (!m_plan) {
        m_isWanted = true;
        if (m_prepareJob == 0) {
            prepare();
        }
    } else if (m_plan->stored && m_scanJob == 0) {
        submit();
    }
    Q_EMIT changed();
}

void SlideScan::submit()
{
    m_problem.clear();
    const auto work = [plan = m_plan, area = m_plan->areaWith(m_edits), slide = m_document.opened().slide,
                       model = m_session.model(), focus = m_focus](const JobControl& job) {
        plan->stored->complete(*slide, area, *model, 0, job, [&] { return Level0Point{.x = focus->x, .y = focus->y}; });
    };
    const auto onEnd = [this, alive = QPointer(this)](const JobStatus& status) {
        if (alive && status.id == m_scanJob) {
            m_scanJob = 0;
            m_problem = status.failure;
            analyse();
        }
    };
    m_scanJob = m_session.jobs().submit(
        {.title = "Scanning " + m_document.name(), .heavyOwner = m_document.key(), .work = work, .onEnd = onEnd});
    m_refreshTimer.start(leastRefreshMs);
}

void SlideScan::stop()
{
    m_isWanted = false;
    m_session.jobs().cancel(m_scanJob);
    Q_EMIT changed();
}

void SlideScan::analyse()
{
    m_isOutdated = m_isAnalysing;
    if (m_isAnalysing || !m_plan || !m_plan->stored) {
        return;
    }
    m_isAnalysing = true;
    const auto work = [plan = m_plan, area = m_plan->areaWith(m_edits), settings = m_document.findingSettings()] {
        yieldToWindow();
        return plan->analyser.update(plan->stored->map(), area, settings);
    };
    QtConcurrent::run(&analysisThreads(), work)
        .then(this, [this, plan = m_plan, started = steadySeconds()](const Analysis& analysis) {
            m_isAnalysing = false;
            if (plan == m_plan) {
                m_analysis = analysis;
            }
            if (m_isOutdated) {
                analyse();
            } else if (m_scanJob != 0) {
                // Showing a scan must not take more than a small share of the time from it.
                m_refreshTimer.start(std::max(leastRefreshMs, qRound(8000 * (steadySeconds() - started))));
            } else {
                m_refreshTimer.stop();
                saveState();
            }
            Q_EMIT changed();
        });
}

void SlideScan::saveState()
{
    const ScanState state{.scannedShare = m_analysis.mask.isNull() ? 0 : m_analysis.coverage.scannedShare(),
                          .candidates = static_cast<int>(m_analysis.findings.candidates.size())};
    m_session.store()
        .run([key = m_document.key(), state](const Workspace& workspace) {
            workspace.results().saveScanState(key, state);
        })
        .then(&m_session, [session = &m_session, key = m_document.key()] { Q_EMIT session->scanStateChanged(key); });
}

} // namespace histolens
