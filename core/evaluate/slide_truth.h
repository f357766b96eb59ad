#pragma once

#include "core/evaluate/camelyon.h"
#include "core/evaluate/outlines.h"
#include "core/job/job_control.h"
#include "core/workspace/workspace.h"
#include <QTemporaryDir>

namespace histolens {

/// Where to learn what is on slides. Any may be empty.
struct TruthOptions {
    QString slides;      ///< a folder; if empty, the workspace's slides
    QString annotations; ///< a folder or a zip archive; if empty, they are looked for among the slides
    QString reference;   ///< if empty, a reference.csv in those folders
    QString workspace;   ///< its annotations serve the slides that have no file of them
    ClassRoles roles;
};

/// What is known of one slide.
struct SlideTruth {
    QString name;
    QString path; ///< empty if the slide itself is not at hand
    QString code; ///< see slideCode
    std::optional<Mpp> mpp;
    QString caseName;
    Diagnosis diagnosis = Diagnosis::Unknown; ///< Normal only where something says so of the whole slide
    bool isAnnotated = false;
    Outlines outlines;
    std::vector<Geometry> rejected; ///< candidates that a reviewer found not to be tumour

    bool isKnown() const { return isAnnotated || diagnosis != Diagnosis::Unknown; }
};

/// Brings slides, annotations and the reference table together by name. Failures throw Error.
class TruthFinder {
public:
    explicit TruthFinder(TruthOptions options);

    QStringList slideNames() const { return m_slides.keys(); }
    /// Those that the reference table or an annotation file speaks of.
    QStringList describedNames() const;
    /// Also throws UnknownClasses, with those of all slides, and Cancelled.
    std::vector<SlideTruth> truthsOf(const QStringList& names, int threads, const JobControl& job) const;

private:
    void findAnnotations(const QString& place);
    SlideTruth truthOf(const QString& name) const;
    Diagnosis statedDiagnosis(const QString& name) const;

    TruthOptions m_options;
    QTemporaryDir m_unpacked;
    QMap<QString, QStringList> m_slides, m_annotations;
    QMap<QString, ReferenceRow> m_reference;
    QMap<QString, SlideRecord> m_records; ///< by content key
};

} // namespace histolens
