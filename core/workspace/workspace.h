#pragma once

#include "core/annotation/shape_class.h"
#include "core/detect/scan_area.h"
#include "core/workspace/result_store.h"

#include <QJsonObject>

namespace histolens {

/// What a workspace holds about one slide.
struct SlideRecord {
    QString key;  ///< see contentKey
    QString path; ///< where it was last opened; empty if its work came in a hand-over and it never was
    cv::Size size;
    QJsonObject view;
    std::optional<Mpp> calibration;
    std::vector<AreaEdit> edits;

    bool hasShapes = false; ///< even if all are deleted
    bool hasDecisions = false;

    bool hasWork() const { return calibration || !edits.empty() || hasShapes || hasDecisions; }
    /// Its file's name, or else its code.
    QString name() const;
};

/// A project: a folder with the user's work in SQLite, dated backups of that, and cached results.
/// Every call opens the database afresh, so any thread, and any running copy, may make it. Failures throw Error.
class Workspace {
public:
    /// Touches nothing until `prepare`.
    explicit Workspace(const QString& folder);

    const QString& folder() const { return m_folder; }
    QString databasePath() const;
    ResultStore results() const;
    /// Holds the scans that a slide was reviewed with.
    QString reviewedFolder(const QString& key) const { return m_folder + "/reviewed/" + key; }

    /// Creates the workspace or checks it. Throws DamagedDatabase if it needs restoring.
    void prepare() const;

    /// Notes that a slide was opened just now, and returns what is known of it.
    SlideRecord remember(const QString& key, const QString& path, cv::Size size) const;

    /// For work in hand on a slide that the workspace failed to take in, or that another running copy removed.
    void makeRoomFor(const SlideRecord& slide) const;
    /// Makes room for work on a slide that may never have been opened here, and returns what is known of it.
    SlideRecord expect(const QString& key, cv::Size size) const;
    /// Most recently opened first.
    std::vector<SlideRecord> slides() const;

    void saveView(const QString& key, const QJsonObject& view) const;
    void saveCalibration(const QString& key, std::optional<Mpp> mpp) const;
    void addEdit(const QString& key, const AreaEdit& edit) const;
    void removeEdit(const QString& key, const AreaEdit& edit) const;

    /// Other slides of the same size that have work, which may be this one before its file was changed.
    std::vector<SlideRecord> workThatFits(const SlideRecord& slide) const;

    /// Remembers `slide`, adds whatever of `other`'s work it lacks, and returns what it then has.
    SlideRecord mergeWork(const SlideRecord& slide, const SlideRecord& other) const;
    /// Adds the scale of `other`, and those of its scan regions that `slide` lacks.
    SlideRecord addWork(SlideRecord slide, const SlideRecord& other) const;

    ClassList classes() const;
    /// Changes the list as it is stored, so that no other running copy's change is lost, and returns it.
    ClassList changeClasses(const std::function<void(ClassList&)>& change) const;

    /// Removes all that is stored about a slide, from the backups too. The slide's own file is not touched.
    void forget(const QString& key) const;

    /// Writes today's backup, if the database is sound, and drops the oldest ones.
    void backUp() const;

    /// Files named by their date, newest first.
    QStringList backups() const;

    /// Sets the database aside, and puts `backup` in its place, or an empty one if that is empty.
    void restore(const QString& backup) const;

private:
    QString m_folder;
};

} // namespace histolens
