#include "ui/session/slide_document.h"

#include "core/report/slide_facts.h"
#include "ui/session/session.h"

#include "core/annotation/merge.h"
#include "core/review/kept_scan.h"
#include "core/review/review_store.h"
#include <QFileInfo>

namespace histolens {

SlideDocument::SlideDocument(Session& session, OpenedSlide opened, SlideRecord record, const SlideReview& review)
    : m_session(session), m_opened(std::move(opened)), m_record(std::move(record)), m_scan(session, *this),
      m_shapes(session, m_record), m_reviewer(*this, review)
{
    loadFindingSettings();
    connect(&session, &Session::modelChanged, this, [this] {
        loadFindingSettings();
        applyWork();
    });
    connect(&session, &Session::comparedModelChanged, this, &SlideDocument::applyWork);
    m_saveTimer.setSingleShot(true);
    m_saveTimer.setInterval(1000);
    connect(&m_saveTimer, &QTimer::timeout, this, &SlideDocument::saveView);
    connect(&m_scan, &SlideScan::changed, this, &SlideDocument::changed);
    connect(&m_shapes, &ShapeEditor::changed, this, &SlideDocument::changed);
    connect(&m_scan, &SlideScan::changed, &m_reviewer, &Reviewer::list);
    connect(&m_reviewer, &Reviewer::changed, this, &SlideDocument::changed);
    connect(&m_reviewer.record(), &ReviewRecord::changed, this, [this](const SlideReview& before) {
        if (const SlideReview& now = m_reviewer.review();
            now.completion != before.completion || now.stain != before.stain) {
            applyWork();
        }
        m_session.worklist().reload();
    });
    applyWork();
}

SlideDocument::~SlideDocument()
{
    if (m_saveTimer.isActive()) {
        saveView();
    }
    // Closing a slide frees its tiles, which takes too long for this thread.
    QThreadPool::globalInstance()->start([slide = std::move(m_opened.slide)] {});
}

void SlideDocument::loadFindingSettings()
{
    m_findingSettings = {.operatingPoint = m_session.model()->operatingPoint};
    // A threshold means nothing for another model.
    if (const QJsonObject saved = m_record.view["findings"].toObject();
        saved["model"] == m_session.model()->identity()) {
        m_findingSettings.operatingPoint.threshold = saved["threshold"].toDouble();
        m_findingSettings.nmsRadiusUm = saved["nms_radius_um"].toDouble();
    }
}

SlideScan& SlideDocument::comparison()
{
    if (!m_comparison) {
        m_comparison = std::make_unique<SlideScan>(m_session, *this, true);
        m_comparison->follow(m_info.mpp, m_record.edits, {.stain = m_reviewer.review().stain});
        connect(m_comparison.get(), &SlideScan::changed, this, &SlideDocument::changed);
    }
    return *m_comparison;
}

void SlideDocument::setTint(const QString& owner, Tint tint)
{
    if (tint.pieces.empty()) {
        m_tints.remove(owner);
    } else {
        m_tints[owner] = std::move(tint);
    }
    Q_EMIT tinted();
}

QString SlideDocument::name() const
{
    return QFileInfo(m_record.path).fileName();
}

std::optional<Camera> SlideDocument::lastCamera() const
{
    return Camera::fromJson(m_record.view["camera"].toObject());
}

void SlideDocument::noteCamera(const Camera& camera)
{
    m_record.view["camera"] = camera.toJson();
    m_scan.setFocus(camera.centre);
    m_saveTimer.start();
}

void SlideDocument::setFindingSettings(const FindingSettings& settings)
{
    if (std::exchange(m_findingSettings, settings) == settings) {
        return;
    }
    m_record.view["findings"] = QJsonObject{{"model", m_session.model()->identity()},
                                            {"threshold", settings.operatingPoint.threshold},
                                            {"nms_radius_um", settings.nmsRadiusUm}};
    m_saveTimer.start();
    m_scan.analyse();
    Q_EMIT changed();
}

void SlideDocument::saveView()
{
    m_session.store().run(
        [key = key(), view = m_record.view](const Workspace& workspace) { workspace.saveView(key, view); });
}

void SlideDocument::setCalibration(std::optional<Mpp> mpp)
{
    const std::optional<Mpp> earlier = m_info.mpp;
    m_record.calibration = mpp;
    m_session.store().run([key = key(), mpp](const Workspace& workspace) { workspace.saveCalibration(key, mpp); });
    applyWork();
    if (SlideReview review = m_reviewer.review();
        m_info.mpp != earlier && (!review.decisions.empty() || review.completion)) {
        Corrections{.review = review, .mpp = m_info.mpp}.rescale(earlier);
        m_reviewer.record().set(review);
        Q_EMIT m_session.notice(
            {.text = "The new scale changes the sizes of lesions, so they are deferred until you confirm them again.",
             .subject = this});
    }
}

void SlideDocument::noteImport(const QString& stamp)
{
    m_record.view["imports"] = imports() << stamp;
    saveView();
}

bool SlideDocument::refusesScanRegions()
{
    if (keepsScan()) {
        Q_EMIT m_session.notice({.text = "A reviewed slide keeps its scan. Reopen its review first.", .subject = this});
    }
    return keepsScan();
}

void SlideDocument::addEdit(const AreaEdit& edit)
{
    if (refusesScanRegions()) {
        return;
    }
    m_shapes.perform("Scan Region", [this, edit] { storeEdit(edit); }, [this, edit] { dropEdit(edit); });
}

void SlideDocument::storeEdit(const AreaEdit& edit)
{
    m_record.edits.push_back(edit);
    m_session.store().run([key = key(), edit](const Workspace& workspace) { workspace.addEdit(key, edit); });
    applyWork();
}

void SlideDocument::removeLastEdit()
{
    if (!m_record.edits.empty() && !refusesScanRegions()) {
        const AreaEdit edit = m_record.edits.back();
        m_shapes.perform("Remove Scan Region", [this, edit] { dropEdit(edit); }, [this, edit] { storeEdit(edit); });
    }
}

void SlideDocument::dropEdit(const AreaEdit& edit)
{
    m_session.store().run([key = key(), edit](const Workspace& workspace) { workspace.removeEdit(key, edit); });
    std::erase(m_record.edits, edit);
    applyWork();
}

void SlideDocument::mergeWork(const SlideRecord& other)
{
    m_session.store()
        .run([slide = m_record, other](const Workspace& workspace) {
            const SlideRecord merged = workspace.mergeWork(slide, other);
            if (other.key != slide.key) {
                changeReviews(workspace, {slide.key},
                              [theirs = loadReview(workspace, other.key)](const QString&, SlideReview& own) {
                                  own.follow({}, {.note = theirs.note, .decisions = theirs.decisions});
                              });
            }
            return merged;
        })
        .then(this, [this, from = other.key](const SlideRecord& merged) {
            if (merged.key.isEmpty()) {
                return;
            }
            m_record.calibration = merged.calibration;
            m_record.edits = merged.edits;
            m_reviewer.record().synchronise();
            applyWork();
            m_shapes.edit("Attach Earlier Work", [from, isOwn = from == key(), workspace = m_session.workspace()](
                                                     const ShapeBook& book, const JobControl&) {
                return isOwn ? Edit() : importEdit(book.shapes(), storedShapes(workspace, from).existing());
            });
        });
}

void SlideDocument::applyWork()
{
    m_info = m_record.calibration ? withUserScale(slide().info(), *m_record.calibration) : slide().info();
    const QJsonObject kept = m_reviewer.review().completion.value_or(Completion()).scan;
    m_keptSettings = kept.isEmpty() ? std::nullopt : std::optional(KeptScan::described(kept).settings);
    m_scan.follow(m_info.mpp, m_record.edits, m_reviewer.review());
    if (m_comparison) {
        m_comparison->follow(m_info.mpp, m_record.edits, {.stain = m_reviewer.review().stain});
    }
    Q_EMIT changed();
}

void SlideDocument::countView(int change)
{
    m_views += change;
    m_reviewer.list();
    m_scan.analyse();
    if (m_comparison) {
        m_comparison->analyse();
    }
    Q_EMIT changed();
}

} // namespace histolens
