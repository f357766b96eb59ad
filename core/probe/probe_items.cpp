#include "core/probe/probe_items.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/table.h"
#include "core/image/image_file.h"
#include "core/review/review_store.h"
#include "core/roi/roi_folder.h"
#include "core/workspace/shape_book.h"
#include <QDir>
#include <QRegularExpression>

namespace histolens {

namespace {

using Items = std::vector<ProbeItem>;

std::optional<Split> splitNamed(const QString& word)
{
    static const QMap<QString, Split> splits{{"train", Split::Training},        {"training", Split::Training},
                                             {"val", Split::Validation},        {"valid", Split::Validation},
                                             {"validation", Split::Validation}, {"test", Split::Test}};
    return splits.contains(word.toLower()) ? std::optional(splits[word.toLower()]) : std::nullopt;
}

Items fromTable(const QString& path)
{
    const QStringList pathColumns{"path", "file", "filename", "image", "slide"};
    const QStringList labelColumns{"label", "class", "diagnosis"};
    const Table table(path, {}, {pathColumns, labelColumns});
    const QString pathColumn = table.firstColumn(pathColumns);
    const QString labelColumn = table.firstColumn(labelColumns);
    const QString groupColumn =
        table.firstColumn({"patient", "case", "group", pathColumn == "slide" ? "group" : "slide"});
    Items items;
    for (qsizetype row = 0; row < table.rowCount(); ++row) {
        const QString file = table.text(row, pathColumn);
        const QString split = table.text(row, "split");
        ProbeItem item{.roi = {.path = QFileInfo(path).dir().filePath(QString(file).replace('\\', '/')),
                               .mpp = table.number(row, "mpp", Mpp::least, Mpp::most)},
                       .label = table.text(row, labelColumn),
                       .group = groupColumn.isEmpty() ? QString() : table.text(row, groupColumn),
                       .split = splitNamed(split)};
        // `classify` and `embed` write paths as they were given.
        item.roi.path = !QFile::exists(item.roi.path) && QFile::exists(file) ? file : item.roi.path;
        if (!QFileInfo(item.roi.path).isFile()) {
            table.fail(row, "there is no file “" + file + "”");
        }
        if (item.label.isEmpty() || (!groupColumn.isEmpty() && item.group.isEmpty())) {
            table.fail(row, "its " + (item.label.isEmpty() ? labelColumn : groupColumn) + " is empty");
        }
        if (!split.isEmpty() && !item.split) {
            table.fail(row, "its split “" + split + "” is not train, valid or test");
        }
        items.push_back(std::move(item));
    }
    return items;
}

Items fromManifest(const QDir& folder)
{
    const RoiFolder tables(folder.path());
    Items items;
    for (const ManifestRow& row : tables.rows()) {
        if (row.className != classLabel({})) {
            items.push_back({.roi = {.path = folder.filePath(row.path), .mpp = row.mpp},
                             .label = row.className,
                             .group = row.slide});
        }
    }
    return items;
}

Items fromWorkspace(const Workspace& workspace, const JobControl& job)
{
    std::vector<SlideRecord> slides = workspace.slides();
    std::ranges::sort(slides, {}, &SlideRecord::key);
    Items items;
    for (const SlideRecord& slide : slides) {
        job.advance("Reading annotations", 0);
        const QString caseName = loadReview(workspace, slide.key).caseName();
        for (const ShapePtr& shape : storedShapes(workspace, slide.key).existing()) {
            if (shape->geometry.isArea() && !shape->className.isEmpty() && !shape->isModelMade) {
                requireFile(slide.path.isEmpty() ? slide.name() : slide.path);
                items.push_back({.roi = {.path = slide.path,
                                         .area = shape->geometry,
                                         .mpp = slide.calibration.transform(&Mpp::mean)},
                                 .label = shape->className,
                                 .group = caseName.isEmpty() ? slide.key : caseName});
            }
        }
    }
    return items;
}

Items fromBracs(const QStringList& paths, bool merges)
{
    static const QRegularExpression form(R"(^BRACS_(\d+)_(N|PB|UDH|FEA|ADH|DCIS|IC)_\d+$)",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QMap<QString, QString> merged{{"N", "benign"},     {"PB", "benign"},    {"UDH", "benign"},
                                               {"FEA", "atypical"}, {"ADH", "atypical"}, {"DCIS", "malignant"},
                                               {"IC", "malignant"}};
    // The download holds an earlier version of the same regions too.
    const QStringList latest = paths.filter("/latest_version/");
    Items items;
    for (const QString& path : latest.isEmpty() ? paths : latest) {
        if (const auto parts = form.match(QFileInfo(path).completeBaseName()); parts.hasMatch()) {
            const QString label = parts.captured(2).toUpper();
            items.push_back({.roi = {.path = path, .mpp = 0.25},
                             .label = merges ? merged[label] : label,
                             .group = parts.captured(1),
                             .split = splitNamed(QFileInfo(path).absoluteFilePath().section('/', -3, -3))});
        }
    }
    return items;
}

Items fromFolders(QDir folder)
{
    for (const char* inner : {"ICIAR2018_BACH_Challenge", "Photos"}) {
        folder.cd(inner);
    }
    const bool isBach = folder.exists("InSitu") && folder.exists("Invasive");
    Items items;
    for (const QString& name : folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        if (splitNamed(name)) {
            throw Error(
                folder.path(),
                "its folder “" + name +
                    "” is a split, not a class; give one split, or a CSV with the columns path, label and split");
        }
        for (const QString& path : expandFolders({folder.filePath(name)}, imageSuffixes())) {
            items.push_back({.roi = {.path = path, .mpp = isBach ? std::optional(0.42) : std::nullopt}, .label = name});
        }
    }
    return items;
}

Items itemsIn(const ProbeSource& source, const JobControl& job)
{
    const QDir folder(source.path);
    if (!QFileInfo(source.path).isDir()) {
        return fromTable(source.path);
    }
    if (folder.exists(manifestName)) {
        return fromManifest(folder);
    }
    if (const Workspace workspace(source.path); QFile::exists(workspace.databasePath())) {
        return fromWorkspace(workspace, job);
    }
    const Items bracs = fromBracs(findFiles(source.path, imageSuffixes()), source.mergesBracs);
    return bracs.empty() ? fromFolders(folder) : bracs;
}

} // namespace

QString Roi::text() const
{
    return area.isEmpty() ? path : path + QString(" at %1, %2").arg(qRound64(area.box().x)).arg(qRound64(area.box().y));
}

std::vector<ProbeItem> listProbeItems(const ProbeSource& source, const JobControl& job)
{
    Items items = itemsIn(source, job);
    // A name typed in another letter case, or with its accents composed otherwise, is the same class or patient.
    const auto folded = [](const QString& name) {
        return name.normalized(QString::NormalizationForm_C).toCaseFolded();
    };
    QHash<QString, QString> spellings;
    QSet<QString> seen;
    for (ProbeItem& item : items) {
        item.label = *spellings.tryEmplace(folded(item.label), item.label).iterator;
        item.group = folded(item.group);
        item.roi.mpp = item.roi.mpp ? item.roi.mpp : source.mpp;
        const QString file = QFileInfo(item.roi.path).canonicalFilePath();
        if (item.roi.area.isEmpty() && !file.isEmpty() && seen.contains(file)) {
            throw Error(source.path,
                        "it lists " + item.roi.path + " twice, which could put it on both sides of a split");
        }
        seen.insert(file);
    }
    return items;
}

} // namespace histolens
