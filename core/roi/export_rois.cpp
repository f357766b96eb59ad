#include "core/roi/export_rois.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/job/parallel.h"
#include "core/roi/roi_folder.h"
#include "core/roi/roi_writer.h"
#include "core/slide/content_key.h"
#include <QLockFile>
#include <QTemporaryDir>
#include <filesystem>
#include <numeric>

namespace histolens {

namespace {

class Export {
public:
    Export(const RoiSource& source, const RoiOptions& options, const RoiPlan& plan, const QString& folder)
        : m_source(source), m_options(options), m_plan(plan), m_folder(folder), m_tables(folder),
          m_drafts(m_folder.filePath(".unfinished-XXXXXX"))
    {
        if (!m_drafts.isValid()) {
            throw Error(folder, "cannot be written: " + m_drafts.errorString());
        }
        for (const QString& name : plan.labels.classes()) {
            m_classes.push_back(m_tables.entryOf(name));
            m_values.push_back(m_classes.back().value);
        }
    }

    RoiOutcome run(const JobControl& job)
    {
        const RoiWriter writer(*m_source.slide, m_plan, m_options, m_values);
        for (const PlannedRoi& roi : m_plan.rois) {
            m_rows.push_back(rowOf(roi, writer));
        }
        requireRoom();
        write(writer, job);
        RoiOutcome outcome{.remarks = m_plan.remarks};
        const auto isUnreadable = [](const ManifestRow& row) { return row.path.isEmpty(); };
        outcome.remarks.count("Images that are left out because that part of the slide cannot be read",
                              static_cast<qsizetype>(std::erase_if(m_rows, isUnreadable)));
        if (m_rows.empty()) {
            throw Error(m_source.slide->path(), "the annotated part of the slide cannot be read");
        }
        job.advance("Finishing", 1);
        publish();
        outcome.images = std::ssize(m_rows);
        return outcome;
    }

private:
    ManifestRow rowOf(const PlannedRoi& roi, const RoiWriter& writer) const
    {
        const ClassEntry& entry = m_classes[roi.label - 1];
        const QString stem =
            entry.folder + '/' + m_code +
            QString("_%1_x%2_y%3.").arg(m_rows.size() + 1).arg(qRound64(roi.box.x)).arg(qRound64(roi.box.y));
        return {.path = "images/" + stem + writer.imageSuffix(roi),
                .mask = m_options.withMasks ? "masks/" + stem + RoiWriter::maskSuffix(roi) : QString(),
                .slide = m_code,
                .slideName = m_options.namesSlide ? QFileInfo(m_source.slide->path()).fileName() : QString(),
                .className = entry.name,
                .box = roi.box,
                .mpp = m_plan.mpp ? std::optional(m_plan.mpp->mean()) : std::nullopt,
                .coverage = roi.coverage,
                .shapeId =
                    roi.shape && !roi.shape->id.isNull() ? roi.shape->id.toString(QUuid::WithoutBraces) : QString()};
    }

    static QStringList filesOf(const ManifestRow& row)
    {
        return row.mask.isEmpty() ? QStringList{row.path} : QStringList{row.path, row.mask};
    }

    void requireRoom() const
    {
        if (std::ranges::contains(m_tables.rows(), m_code, &ManifestRow::slide) && !m_options.overwrites) {
            throw Error(m_folder.path(),
                        "it holds an export of this slide already; choose another folder, or ask to overwrite it");
        }
        QSet<QString> folders;
        for (const ManifestRow& row : m_rows) {
            for (const QString& file : filesOf(row)) {
                folders.insert(file.left(file.lastIndexOf('/')));
                if (!m_options.overwrites && m_folder.exists(file)) {
                    throw Error(m_folder.filePath(file),
                                "it exists already; choose another folder, or ask to overwrite it");
                }
            }
        }
        for (const QString& folder : folders) {
            makeFolder(m_drafts.filePath(folder));
        }
    }

    void write(const RoiWriter& writer, const JobControl& job)
    {
        const auto writeOne = [&](std::size_t index, const JobControl& control) {
            ManifestRow& row = m_rows[index];
            if (!writer.write(m_plan.rois[index], m_drafts.filePath(row.path),
                              row.mask.isEmpty() ? QString() : m_drafts.filePath(row.mask), control)) {
                row.path.clear();
            }
        };
        // Each thread takes a run of neighbours, so that none waits for a tile that another is decoding.
        constexpr int mostLargeAtOnce = 4;
        const bool hasRegions = m_options.tilePx == 0 || m_options.tilePx > 1024;
        const std::size_t run = hasRegions ? 1 : 32;
        const int threads = hasRegions ? std::min(threadCount(m_options.threads), mostLargeAtOnce) : m_options.threads;
        parallelFor((m_rows.size() + run - 1) / run, threads, [&](std::size_t first) {
            job.advance("Writing images", static_cast<double>(first * run) / static_cast<double>(m_rows.size()));
            for (std::size_t index = first * run; index < std::min((first + 1) * run, m_rows.size()); ++index) {
                if (!m_plan.rois[index].isHuge()) {
                    writeOne(index, job);
                }
            }
        });
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            if (m_plan.rois[index].isHuge()) {
                writeOne(index, job);
            }
        }
    }

    void publish() const
    {
        QSet<QString> written;
        QSet<QString> folders;
        for (const ManifestRow& row : m_rows) {
            for (const QString& file : filesOf(row)) {
                if (const QString folder = file.left(file.lastIndexOf('/')); !folders.contains(folder)) {
                    makeFolder(m_folder.filePath(*folders.insert(folder)));
                }
                std::error_code failure;
                std::filesystem::rename(m_drafts.filePath(file).toStdU16String(),
                                        m_folder.filePath(file).toStdU16String(), failure);
                if (failure) {
                    throw Error(m_folder.filePath(file),
                                "cannot be written: " + QString::fromStdString(failure.message()));
                }
                written.insert(file);
            }
        }
        m_tables.replace(m_code, m_rows);
        // A manifest can be edited, so only files with names like ours are ever removed.
        const QRegularExpression ours("^(images|masks)/[^./]+/" + m_code + R"(_\w+\.\w+$)");
        for (const ManifestRow& row : m_tables.rows()) {
            for (const QString& file : row.slide == m_code ? filesOf(row) : QStringList()) {
                if (!written.contains(file) && file.contains(ours)) {
                    QFile::remove(m_folder.filePath(file));
                }
            }
        }
    }

    const RoiSource& m_source;
    const RoiOptions& m_options;
    const RoiPlan& m_plan;
    QString m_code = slideCode(m_source.key);
    QDir m_folder;
    RoiFolder m_tables;
    QTemporaryDir m_drafts;
    std::vector<ClassEntry> m_classes; ///< by label, from 1
    std::vector<uchar> m_values{0};
    std::vector<ManifestRow> m_rows;
};

} // namespace

RoiOutcome previewRois(const RoiSource& source, const RoiOptions& options, const JobControl& job)
{
    const RoiPlan plan = planRois(source, options, job);
    std::vector<uchar> values(plan.labels.classes().size() + 1);
    std::ranges::iota(values, 0);
    return {.images = std::ssize(plan.rois),
            .bytes = RoiWriter(*source.slide, plan, options, values).estimateBytes(job),
            .remarks = plan.remarks};
}

RoiOutcome exportRois(const RoiSource& source, const RoiOptions& options, const QString& folder, const JobControl& job)
{
    const RoiPlan plan = planRois(source, options, job);
    makeFolder(folder);
    QLockFile lock(QDir(folder).filePath(".lock"));
    lock.setStaleLockTime(0);
    while (!lock.tryLock(std::chrono::milliseconds(100))) {
        if (lock.error() != QLockFile::LockFailedError) {
            throw Error(folder, "this folder cannot be written");
        }
        job.advance("Waiting for another export to this folder", 0);
    }
    return Export(source, options, plan, folder).run(job);
}

bool holdsRoisOf(const QString& folder, const QString& key)
try {
    return std::ranges::contains(RoiFolder(folder).rows(), slideCode(key), &ManifestRow::slide);
} catch (const Error&) {
    return false;
}

} // namespace histolens
