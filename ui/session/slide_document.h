#pragma once

#include "core/render/camera.h"
#include "core/render/opened_slide.h"
#include "core/workspace/workspace.h"
#include "ui/session/slide_scan.h"

#include "ui/overlays/tint.h"
#include "ui/session/reviewer.h"
#include "ui/session/shape_editor.h"
#include <QJsonArray>
#include <QTimer>

namespace histolens {

class Session;

/// An open slide with the user's work on it. Each change is stored as it is made.
class SlideDocument : public QObject {
    Q_OBJECT

public:
    SlideDocument(Session& session, OpenedSlide opened, SlideRecord record, const SlideReview& review);
    ~SlideDocument() override;

    Session& session() const { return m_session; }
    const OpenedSlide& opened() const { return m_opened; }
    const Slide& slide() const { return *m_opened.slide; }
    const SlideRecord& record() const { return m_record; }
    const QString& key() const { return m_record.key; }
    QString name() const;
    void setPath(const QString& path) { m_record.path = path; }
    /// With the user's scale, if there is one.
    const SlideInfo& info() const { return m_info; }
    SlideScan& scan() { return m_scan; }
    const SlideScan& scan() const { return m_scan; }

    /// By the session's compared model. It is made on first use, and no review rests on it.
    SlideScan& comparison();
    const Tints& tints() const { return m_tints; }
    /// An empty one takes its owner's away.
    void setTint(const QString& owner, Tint tint);
    ShapeEditor& shapes() { return m_shapes; }
    const ShapeEditor& shapes() const { return m_shapes; }

    Reviewer& reviewer() { return m_reviewer; }
    const Reviewer& reviewer() const { return m_reviewer; }
    /// Whether it was reviewed with a scan, which then stays as it is, with its settings.
    bool keepsScan() const { return m_keptSettings.has_value(); }

    std::optional<Camera> lastCamera() const;
    void noteCamera(const Camera& camera);
    FindingSettings findingSettings() const { return m_keptSettings.value_or(m_findingSettings); }
    void setFindingSettings(const FindingSettings& settings);

    /// Empty returns to the scale that the file states.
    void setCalibration(std::optional<Mpp> mpp);
    // These two can be undone.
    void addEdit(const AreaEdit& edit);
    void removeLastEdit();
    /// Takes over whatever of another record's work this slide lacks.
    void mergeWork(const SlideRecord& other);

    /// The stamps of the annotation files that were imported.
    QJsonArray imports() const { return m_record.view["imports"].toArray(); }
    void noteImport(const QString& stamp);

    /// Views report when they start (1) and stop (-1) showing it.
    void countView(int change);
    bool isShown() const { return m_views > 0; }
    bool isIdle() const
    {
        return !isShown() && !m_scan.isBusy() && !m_shapes.isBusy() && m_shapes.isSaved() &&
               m_reviewer.record().isSaved();
    }

Q_SIGNALS:
    /// Anything about it changed, including its scan.
    void changed();
    void tinted();

private:
    void applyWork();
    void loadFindingSettings();
    bool refusesScanRegions();
    void storeEdit(const AreaEdit& edit);
    void dropEdit(const AreaEdit& edit);
    void saveView();

    Session& m_session;
    OpenedSlide m_opened;
    SlideRecord m_record;
    SlideInfo m_info;
    FindingSettings m_findingSettings;
    std::optional<FindingSettings> m_keptSettings;
    int m_views = 0;
    QTimer m_saveTimer;
    SlideScan m_scan;
    std::unique_ptr<SlideScan> m_comparison;
    Tints m_tints;
    ShapeEditor m_shapes;
    Reviewer m_reviewer;
};

} // namespace histolens
