#pragma once

#include "core/render/analysis.h"
#include "core/report/slide_result.h"
#include "core/review/slide_review.h"
#include "core/workspace/stored_scan.h"

#include <QObject>
#include <QTimer>

namespace histolens {

class Session;
class SlideDocument;

/// Runs a document's scan in the background, and keeps what is shown of it up to date.
class SlideScan : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { Preparing, Refused, NotStarted, Running, Partial, Complete };

    SlideScan(Session& session, const SlideDocument& document, bool isComparison = false);
    ~SlideScan() override;

    State state() const;
    /// Why the slide cannot be scanned, or why its last scan failed.
    const QString& problem() const { return m_problem; }
    /// The scan's job, or 0.
    int job() const { return m_scanJob; }
    bool isBusy() const { return m_isWanted || m_scanJob != 0 || m_isAnalysing; }
    /// Whether there is a heatmap to show, even one that is still empty.
    bool hasMap() const;
    /// Whether that is of tumour, so that a review can rest on it.
    bool hasFindings() const { return hasMap() && model().findsTumour(); }
    FindingSettings settings() const;
    const Analysis& analysis() const { return m_analysis; }
    /// Grows with every change to the analysis.
    int revision() const { return m_revision; }
    /// Whether the analysis is about to change, other than by a running scan.
    bool isSettling() const { return m_prepareJob != 0 || (m_isAnalysing && m_scanJob == 0); }
    std::optional<ScanArea> area() const;
    /// The session's, or what is known of the one that the slide was reviewed with.
    const Model& model() const;
    /// Stops the scan, keeps it outside the cache, and returns its description, which is empty if there is none.
    QJsonObject keep();
    /// Whether the scan has covered the regions that it was asked for, and no more.
    bool isRegionDone() const { return m_isRegionDone && state() == State::Partial; }
    /// Whether it has covered all that it was asked for, and the analysis has caught up with the settings.
    bool hasResult() const { return (state() == State::Complete || isRegionDone()) && !m_isAnalysing; }

    std::optional<SlideResult> result() const;

    /// Scans whatever is missing, of the regions if there are any, as soon as the slide is prepared.
    void start(std::vector<Geometry> regions = {});
    void stop();
    void setFocus(Level0Point point);
    /// Another scale means another scan. With other edits, a scan that was not stopped goes on to cover them.
    /// A reviewed slide stays with the scan that it was reviewed with.
    void follow(std::optional<Mpp> mpp, const std::vector<AreaEdit>& edits, const SlideReview& review);
    /// Brings the analysis up to date in the background.
    void analyse();

Q_SIGNALS:
    void changed();

private:
    struct Plan;
    struct Focus;

    void prepare();
    void submit();
    void cancelJobs();
    void saveState();

    Session& m_session;
    const SlideDocument& m_document;
    bool m_isComparison;
    std::shared_ptr<const Model> m_model;
    std::vector<Geometry> m_regions;
    bool m_isRegionDone = false;
    std::optional<Mpp> m_mpp;
    std::vector<AreaEdit> m_edits;
    std::shared_ptr<Plan> m_plan;
    std::shared_ptr<Focus> m_focus;
    QJsonObject m_kept;
    QString m_otherStain;
    Analysis m_analysis;
    int m_revision = 0;
    QString m_problem;
    int m_prepareJob = 0;
    int m_scanJob = 0;
    bool m_isWanted = false; ///< a job is to be submitted once that is possible
    bool m_isAnalysing = false;
    bool m_isOutdated = false; ///< something changed while the analysis was running
    QTimer m_refreshTimer;
};

} // namespace histolens
