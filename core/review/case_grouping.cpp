#include "core/review/case_grouping.h"

#include "core/base/error.h"
#include "core/base/table.h"
#include "core/render/opened_slide.h"
#include "core/review/review_store.h"
#include "core/slide/open_source.h"
#include "core/slide/stain.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace histolens {

namespace {

constexpr qsizetype maxCaseRows = 100'000;

QFileInfoList slidesIn(const QDir& folder)
{
    QFileInfoList files = folder.entryInfoList(QDir::Files, QDir::Name);
    files.removeIf([suffixes = slideSuffixes()](const QFileInfo& file) {
        return !suffixes.contains(file.suffix(), Qt::CaseInsensitive);
    });
    return files;
}

/// Finds the files that a list names, also with no suffix or in another letter case.
class SlideFinder {
public:
    QStringList find(const QFileInfo& named)
    {
        if (named.isFile()) {
            return {named.absoluteFilePath()};
        }
        if (!m_folders.contains(named.absolutePath())) {
            QMultiHash<QString, QString>& byName = m_folders[named.absolutePath()];
            for (const QFileInfo& file : slidesIn(named.dir())) {
                byName.insert(file.fileName().toCaseFolded(), file.absoluteFilePath());
                byName.insert(file.completeBaseName().toCaseFolded(), file.absoluteFilePath());
            }
        }
        return m_folders[named.absolutePath()].values(named.fileName().toCaseFolded());
    }

private:
    QHash<QString, QMultiHash<QString, QString>> m_folders;
};

/// Under which a file that cannot be opened is kept in its case.
QString standInKey(const QString& path)
{
    return "0-" + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Md5).toHex();
}

struct Found {
    CaseEntry entry;
    cv::Size size;
    bool looksLikeHe = true;
};

/// By key.
QMap<QString, Found> openEach(const std::vector<CaseEntry>& entries, const JobControl& job)
{
    QMap<QString, Found> found;
    for (qsizetype done = 0; const CaseEntry& entry : entries) {
        job.advance("Reading slides", static_cast<double>(done++) / static_cast<double>(entries.size()));
        QString key = standInKey(entry.path);
        Found slide{.entry = entry};
        try {
            OpenedSlide opened = openSlide(entry.path, {.stop = job.stop});
            key = opened.key;
            slide.size = opened.slide->info().size();
            slide.looksLikeHe = looksLikeHe(viewAsPixels(opened.thumbnail));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the cause is shown when the user opens it
        }
        if (found.contains(key) && found[key].entry.placement != entry.placement) {
            throw Error(entry.path,
                        "it is the same slide as " + found[key].entry.path + ", but of another case or node");
        }
        found.insert(key, slide);
    }
    return found;
}

/// Leaves out the slides that have a case. The same name in another folder is another case.
std::vector<CaseEntry> newAmong(std::vector<CaseEntry> entries, const Workspace& workspace)
{
    QSet<QString> placed;
    QHash<QString, QString> folderOfCase;
    for (const Case& known : loadCases(workspace)) {
        for (const CaseSlide& slide : known.slides) {
            if (const QFileInfo file(slide.record.path); file.exists()) {
                folderOfCase.insert(known.name.toCaseFolded(), file.path());
                placed.insert(slide.record.size.empty() ? QString() : slide.record.path);
            }
        }
    }
    std::erase_if(entries, [&](const CaseEntry& one) { return placed.contains(one.path); });
    for (CaseEntry& entry : entries) {
        const QString folder = QFileInfo(entry.path).path();
        QString& name = entry.placement.caseName;
        for (const QString& place : {QDir(folder).dirName(), folder}) {
            if (folderOfCase.value(name.toCaseFolded(), folder) != folder) {
                name += " (" + place + ')';
            }
        }
        folderOfCase.insert(name.toCaseFolded(), folder);
    }
    return entries;
}

} // namespace

QStringList parseNodes(const QString& text)
{
    static const QRegularExpression separator("[,;]");
    static const QRegularExpression padding(R"(^(node[ _-]*)?0*(?=\d)|(?<=\d)\.0$)",
                                            QRegularExpression::CaseInsensitiveOption);
    QStringList nodes;
    for (const QString& part : text.normalized(QString::NormalizationForm_KC).split(separator)) {
        if (const QString name = part.simplified().remove(padding);
            !name.isEmpty() && !nodes.contains(name, Qt::CaseInsensitive)) {
            nodes.append(name);
        }
    }
    return nodes;
}

std::optional<Placement> placementByName(const QString& path)
{
    // A range such as "node_1-3" says too little, so it is left to the reviewer.
    static const QRegularExpression form(R"(^(.*[^ _-])[ _-]+nodes?[ _-]*(\d+)((?:[a-z]\b|[-+&,]\d+)?))",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = form.match(QFileInfo(path).completeBaseName());
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return Placement{.caseName = match.captured(1),
                     .nodes = match.captured(3).isEmpty() ? parseNodes(match.captured(2)) : QStringList()};
}

std::vector<CaseEntry> casesByName(const QStringList& paths)
{
    QMap<QString, QSet<QString>> casesIn;
    for (const QString& path : paths) {
        if (const auto placement = placementByName(path)) {
            casesIn[QFileInfo(path).absolutePath()].insert(placement->caseName.toCaseFolded());
        }
    }
    std::vector<CaseEntry> entries;
    for (const auto& [folder, names] : casesIn.asKeyValueRange()) {
        const QFileInfoList files = slidesIn(folder);
        for (const QFileInfo& file : files) {
            // Masks and thumbnails often lie beside a slide, under its name.
            const bool isSidecar = file.completeBaseName().endsWith("mask", Qt::CaseInsensitive) ||
                                   (QStringList{"png", "jpg", "jpeg"}.contains(file.suffix(), Qt::CaseInsensitive) &&
                                    !paths.contains(file.filePath()));
            if (const auto placement = placementByName(file.filePath());
                placement && !isSidecar && names.contains(placement->caseName.toCaseFolded())) {
                entries.push_back({.path = file.absoluteFilePath(), .placement = *placement});
            }
        }
    }
    return entries;
}

std::vector<CaseEntry> readCaseList(const QString& path)
{
    const Table table(path, {"case", "slide"});
    if (table.rowCount() == 0 || table.rowCount() > maxCaseRows) {
        throw Error(path, QString("it must list from 1 to %1 slides").arg(maxCaseRows));
    }
    SlideFinder finder;
    QMap<QString, CaseEntry> entries;
    for (qsizetype row = 0; row < table.rowCount(); ++row) {
        const QString name = table.text(row, "case").simplified();
        const QString slide = table.text(row, "slide").trimmed().replace('\\', '/');
        if (name.isEmpty() || slide.isEmpty()) {
            table.fail(row, "the case or the slide is missing");
        }
        const QStringList files = finder.find(QFileInfo(QFileInfo(path).dir(), slide));
        if (files.size() != 1) {
            table.fail(row, (files.isEmpty() ? "there is no slide “" : "several slides are called “") + slide +
                                "”; paths count from this file's folder");
        }
        CaseEntry& entry = entries[files.front()];
        if (!entry.path.isEmpty() && entry.placement.caseName.compare(name, Qt::CaseInsensitive) != 0) {
            table.fail(row, "“" + slide + "” is listed under another case too");
        }
        entry = {.path = files.front(),
                 .placement = {.caseName = name,
                               .nodes = parseNodes(entry.placement.nodes.join(',') + ',' + table.text(row, "node") +
                                                   ',' + table.text(row, "nodes"))},
                 .stain = entry.stain.isEmpty() ? table.text(row, "stain").simplified() : entry.stain};
    }
    return {entries.begin(), entries.end()};
}

void placeSlides(const Workspace& workspace, const std::vector<CaseEntry>& entries, Placing placing,
                 const JobControl& job)
{
    const QMap<QString, Found> found =
        openEach(placing == Placing::OnlyNew ? newAmong(entries, workspace) : entries, job);
    for (const auto& [key, slide] : found.asKeyValueRange()) {
        workspace.remember(key, slide.entry.path, slide.size);
    }
    changeReviews(workspace, found.keys(), [&](const QString& key, SlideReview& review) {
        const Found slide = found.value(key);
        if (placing == Placing::Replace || !review.placement) {
            review.placement = slide.entry.placement;
        }
        if (!slide.entry.stain.isEmpty()) {
            review.stain = slide.entry.stain;
        } else if (review.stain.isEmpty() && !slide.looksLikeHe) {
            review.stain = unknownStain;
        }
    });
    QSet<QString> opened;
    for (const Found& slide : found) {
        opened.insert(slide.size.empty() ? QString() : slide.entry.path);
    }
    for (const SlideRecord& record : workspace.slides()) {
        if (record.key == standInKey(record.path) && opened.contains(record.path)) {
            workspace.forget(record.key);
        }
    }
}

} // namespace histolens
