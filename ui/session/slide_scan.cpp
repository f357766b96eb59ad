#include "ui/session/slide_scan.h"

#include "core/base/process.h"
#include "core/detect/scan_plan.h"
#include "core/job/parallel.h"
#include "core/review/kept_scan.h"
#include "ui/session/session.h"

#include <QFileInfo>
#include <QPointer>

namespace histolens {

/// All that belongs to one scale. Jobs share it, so it outlives a document that is closed in mid-scan.
struct SlideScan::Plan {
    ScanArea area; ///< without the edits
    std::unique_ptr<StoredScan> stored;
    std::optional<Model> keptModel;
    QString refusal;
    Analyser analyser;

    ScanArea areaWith(const std::vector<AreaEdit>& edits, const std::vector<Geometry>& regions = {}) const
    {
        return {.grid = area.grid, .tissue = area.tissue, .edits = edits, .regions = regions};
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

SlideScan::SlideScan(Session& session, const SlideDocument& document, bool isComparison)
    : m_session(session), m_document(document), m_isComparison(isComparison),
      m_model(isComparison ? session.comparedModel() : session.model()), m_focus(std::make_shared<Focus>())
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
                       .area = m_plan->areaWith(m_edits, isRegionDone() ? m_regions : std::vector<Geometry>()),
                       .maps = m_plan->stored->maps()};
}

FindingSettings SlideScan::settings() const
{
    return m_isComparison ? FindingSettings{.operatingPoint = m_model->operatingPoint} : m_document.findingSettings();
}

void SlideScan::setFocus(Level0Point point)
{
    m_focus->x = point.x;
    m_focus->y = point.y;
}

std::optional<ScanArea> SlideScan::area() const
{
    return hasMap() ? std::optional(m_plan->areaWith(m_edits)) : std::nullopt;
}

const Model& SlideScan::model() const
{
    return m_plan && m_plan->keptModel ? *m_plan->keptModel : *m_model;
}

QJsonObject SlideScan::keep()
{
    stop();
    if (!hasFindings() || m_plan == nullptr) {
        return {};
    }
    const KeptScan kept{
        .model = {.name = model().name, .scope = model().scope, .mpp = model().mpp, .sha256 = model().sha256},
        .settings = m_analysis.settings,
        .area = m_plan->areaWith(m_edits),
        .precision = m_plan->stored->precision()};
    m_session.store().run([kept, key = m_document.key(), map = m_plan->stored->maps().front()](
                              const Workspace& workspace) { kept.save(workspace, key, map); });
    m_kept = kept.describe();
    return m_kept;
}

void SlideScan::follow(std::optional<Mpp> mpp, const std::vector<AreaEdit>& edits, const SlideReview& review)
{
    const QJsonObject kept = review.completion.value_or(Completion()).scan;
    const std::vector<AreaEdit> wanted = kept.isEmpty() ? edits : KeptScan::described(kept).area.edits;
    const QString stain = review.isHe() ? QString() : review.stain;
    const bool isEdited = std::exchange(m_edits, wanted) != wanted;
    m_isRegionDone = m_isRegionDone && !isEdited;
    const auto& chosen = m_isComparison ? m_session.comparedModel() : m_session.model();
    const bool isOtherModel = std::exchange(m_model, chosen) != chosen;
    const bool isOtherScan =
        (std::exchange(m_kept, kept) != kept && (!kept.isEmpty() || model().identity() != m_model->identity())) ||
        isOtherModel;
    const bool isOtherStain = std::exchange(m_otherStain, stain) != stain;
    if (std::exchange(m_mpp, mpp) != mpp || isOtherScan || isOtherStain || (!m_plan && m_prepareJob == 0)) {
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
    m_isRegionDone = false;
    m_problem.clear();
    const auto plan = std::make_shared<Plan>();
    const auto work = [plan, slide = m_document.opened().slide, mpp = m_mpp, model = m_model, kept = m_kept,
                       stain = m_otherStain, key = m_document.key(),
                       workspace = m_session.workspace()](const JobControl& job) {
        try {
            if (!kept.isEmpty()) {
                KeptScan scan = KeptScan::described(kept);
                plan->stored = scan.load(workspace, key);
                plan->area = scan.area;
                plan->keptModel = scan.model.sha256 == model->identity() ? std::nullopt : std::optional(scan.model);
            } else if (!stain.isEmpty()) {
                plan->refusal = stain == unknownStain
                                    ? "It does not look like H&E. If it is, say so with the slide's case and nodes."
                                    : "Its stain is " + stain + ", not H&E.";
            } else {
                plan->area = planScan(*slide, mpp, *model, 0, job);
                plan->stored = std::make_unique<StoredScan>(workspace.results().slideFolder(key), plan->area.grid,
                                                            *model, Precision::Auto);
            }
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
            start(m_regions);
        }
        analyse();
        Q_EMIT changed();
    };
    m_prepareJob = m_session.jobs().submit({.title = "Preparing " + m_document.name(), .work = work, .onEnd = onEnd});
}

void SlideScan::start(std::vector<Geometry> regions)
{
    if (m_scanJob == 0) {
        m_regions = std::move(regions);
        m_isRegionDone = false;
    }
    if (!m_plan) {
        m_isWanted = true;
        if (m_prepareJob == 0) {
            prepare();
        }
    } else if (m_plan->stored && m_scanJob == 0 && m_kept.isEmpty()) {
        submit();
    }
    Q_EMIT changed();
}

void SlideScan::submit()
{
    m_problem.clear();
    const auto work = [plan = m_plan, area = m_plan->areaWith(m_edits, m_regions), slide = m_document.opened().slide,
                       model = m_model, focus = m_focus](const JobControl& job) {
        plan->stored->complete(*slide, area, *model, 0, job, [&] { return Level0Point{.x = focus->x, .y = focus->y}; });
    };
    const auto onEnd = [this, alive = QPointer(this)](const JobStatus& status) {
        if (alive && status.id == m_scanJob) {
            m_scanJob = 0;
            m_isRegionDone = status.state == JobStatus::State::Done && !m_regions.empty();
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
    const auto work = [plan = m_plan, area = m_plan->areaWith(m_edits), shown = model(), own = settings()] {
        yieldToWindow();
        return plan->analyser.update(plan->stored->maps(), area, shown, own, plan->stored->draft());
    };
    QtConcurrent::run(&analysisThreads(), work)
        .then(this, [this, plan = m_plan, started = steadySeconds()](const Analysis& analysis) {
            m_isAnalysing = false;
            if (plan == m_plan) {
                m_analysis = analysis;
                ++m_revision;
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
    if (m_isComparison || !model().findsTumour()) {
        return;
    }
    const ScanState state{.scannedShare = m_analysis.mask.isNull() ? 0 : m_analysis.coverage.scannedShare(),
                          .candidates = static_cast<int>(m_analysis.findings.candidates.size()),
                          .score = m_analysis.findings.slideScore,
                          .model = model().identity()};
    m_session.store()
        .run([key = m_document.key(), state](const Workspace& workspace) {
            workspace.results().saveScanState(key, state);
        })
        .then(&m_session, [session = &m_session, key = m_document.key()] { Q_EMIT session->scanStateChanged(key); });
}

} // namespace histolens
