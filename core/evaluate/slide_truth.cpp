#include "core/evaluate/slide_truth.h"

#include "core/annotation/annotation_file.h"
#include "core/base/files.h"
#include "core/base/packed_file.h"
#include "core/job/parallel.h"
#include "core/review/case_grouping.h"
#include "core/review/review_store.h"
#include "core/slide/content_key.h"
#include "core/slide/open_source.h"
#include "core/workspace/shape_book.h"
#include <QDir>

namespace histolens {

namespace {

QStringList filesIn(const QString& folder, const QStringList& suffixes)
{
    if (!folder.isEmpty() && !QFileInfo(folder).isDir()) {
        throw Error(folder, "there is no such folder");
    }
    return folder.isEmpty() ? QStringList() : findFiles(folder, suffixes);
}

QString onlyOne(const QStringList& paths)
{
    if (paths.size() > 1) {
        throw Error(paths[0], "it has the same name as " + paths[1] + ", so it is not clear which belongs to what");
    }
    return paths.value(0);
}

void addReview(SlideTruth& truth, const SlideReview& review)
{
    truth.caseName = truth.caseName.isEmpty() ? review.caseName() : truth.caseName;
    for (const ReviewItem& item : review.decisions) {
        if (!item.isGap() && item.verdict == Verdict::Rejected) {
            truth.rejected.push_back(item.outline);
        } else if (!item.isGap() && !truth.outlines.marksTumour) {
            truth.outlines.ignored.push_back(item.outline); // it may be tumour that nobody has outlined
        }
    }
}

} // namespace

TruthFinder::TruthFinder(TruthOptions options) : m_options(std::move(options))
{
    for (const QString& path : filesIn(m_options.slides, slideSuffixes())) {
        if (!isSlideMask(path)) {
            m_slides[slideNameOf(path)].append(path);
        }
    }

    if (const Workspace workspace(m_options.workspace); !m_options.workspace.isEmpty()) {
        requireFile(workspace.databasePath());
        for (const SlideRecord& record : workspace.slides()) {
            m_records.insert(record.key, record);
            if (m_options.slides.isEmpty() && QFile::exists(record.path)) {
                const QString name = slideNameOf(record.path);
                m_slides[m_slides.contains(name) ? name + ' ' + slideCode(record.key) : name].append(record.path);
            }
        }
    }
    findAnnotations(m_options.annotations.isEmpty() ? m_options.slides : m_options.annotations);

    QStringList tables = filesIn(m_options.slides, {"csv"});
    tables.removeIf([](const QString& path) { return QFileInfo(path).fileName().toLower() != "reference.csv"; });
    for (const QString& path : m_options.reference.isEmpty() ? tables : QStringList{m_options.reference}) {
        m_reference.insert(readReference(path));
    }
}

void TruthFinder::findAnnotations(const QString& place)
{
    const bool isArchive = QFileInfo(place).isFile() && place.endsWith(".zip", Qt::CaseInsensitive);
    QStringList archives;
    for (const QString& path : isArchive ? QStringList{place} : filesIn(place, annotationSuffixes())) {
        (isArchive || slideNameOf(path) == "lesion_annotations" ? archives : m_annotations[slideNameOf(path)])
            .append(path);
    }
    for (const QString& archive : archives) {
        for (const auto& [inner, content] : readArchive(archive, qint64{2} << 30).asKeyValueRange()) {
            const QFileInfo file(inner);
            // What was unpacked already may have been corrected since.
            if (const QString name = slideNameOf(inner);
                !m_annotations.contains(name) && annotationSuffixes().contains(file.suffix().toLower())) {
                writeFile(m_annotations[name].emplace_back(m_unpacked.filePath(file.fileName())), content);
            }
        }
    }
}

QStringList TruthFinder::describedNames() const
{
    QStringList names = m_reference.keys() + m_annotations.keys();
    names.removeDuplicates();
    return names;
}

Diagnosis TruthFinder::statedDiagnosis(const QString& name) const
{
    const QString path = m_slides.value(name).value(0);
    Diagnosis stated = Diagnosis::Unknown;
    for (const Diagnosis one :
         {m_reference.value(name).diagnosis, camelyon::diagnosisByName(name),
          path.isEmpty() ? Diagnosis::Unknown : diagnosisNamed(QFileInfo(path).absoluteDir().dirName())}) {
        if (one != Diagnosis::Unknown && stated != Diagnosis::Unknown && one != stated) {
            throw Error(path.isEmpty() ? name : path,
                        "its name, its folder and the reference table disagree on whether it has tumour");
        }
        stated = std::max(stated, one);
    }
    return stated;
}

SlideTruth TruthFinder::truthOf(const QString& name) const
{
    SlideTruth truth{.name = name,
                     .path = onlyOne(m_slides.value(name)),
                     .caseName = m_reference.value(name).caseName,
                     .diagnosis = statedDiagnosis(name)};
    FileFrame frame;
    SlideRecord record;
    if (!truth.path.isEmpty()) {
        const Slide slide(truth.path);
        const QString key = contentKey(slide);
        frame.slide = slide.info();
        record = m_records.value(key);
        truth.code = slideCode(key);
        truth.mpp = record.calibration ? record.calibration : slide.info().mpp;
    }
    const Workspace workspace(m_options.workspace);
    const QString file = onlyOne(m_annotations.value(name));
    ShapeList shapes = file.isEmpty() ? ShapeList() : readAnnotations(file, frame).shapes;
    if (file.isEmpty() && record.hasShapes) {
        shapes = storedShapes(workspace, record.key).existing();
    }
    truth.outlines = outlinesOf(shapes, m_options.roles);
    truth.isAnnotated =
        !file.isEmpty() || std::ranges::any_of(shapes, [](const ShapePtr& one) { return !one->isModelMade; });
    if (!record.key.isEmpty()) {
        addReview(truth, loadReview(workspace, record.key));
    }
    if (truth.caseName.isEmpty()) {
        truth.caseName = placementByName(name + ".tif").value_or(Placement()).caseName;
    }

    const QString where = truth.path.isEmpty() ? name : truth.path;
    if (truth.outlines.marksTumour && truth.diagnosis == Diagnosis::Normal) {
        throw Error(where, "it is said to be normal, and yet has outlines of tumour");
    }
    if (!truth.outlines.marksTumour && truth.outlines.unknownClasses.isEmpty() &&
        truth.diagnosis == Diagnosis::Tumour) {
        throw Error(where, "it is said to have tumour, and no outline of that was found");
    }
    if (truth.outlines.marksTumour || (!file.isEmpty() && shapes.empty())) {
        truth.diagnosis = truth.outlines.marksTumour ? Diagnosis::Tumour : Diagnosis::Normal;
    }
    return truth;
}

std::vector<SlideTruth> TruthFinder::truthsOf(const QStringList& names, int threads, const JobControl& job) const
{
    std::vector<SlideTruth> truths(names.size());
    parallelFor(truths.size(), threads, [&](std::size_t index) {
        job.advance("Reading annotations", static_cast<double>(index) / static_cast<double>(truths.size()));
        truths[index] = truthOf(names[static_cast<qsizetype>(index)]);
    });
    QStringList unknown;
    QString where;
    for (const SlideTruth& truth : truths) {
        unknown += truth.outlines.unknownClasses;
        where = where.isEmpty() && !unknown.isEmpty() ? m_annotations.value(truth.name).value(0, truth.path) : where;
    }
    if (unknown.removeDuplicates(); !unknown.isEmpty()) {
        throw UnknownClasses(where, unknown);
    }
    return truths;
}

} // namespace histolens
