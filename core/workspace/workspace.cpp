#include "core/workspace/workspace.h"

#include "core/base/files.h"
#include "core/workspace/database.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

namespace histolens {
namespace {

constexpr int schemaVersion = 1;
constexpr int backupsKept = 14;
constexpr qint64 maxBackupBytes = qint64{2} << 30;

void createSchema(Database& database)
{
    database.run("CREATE TABLE slides (key TEXT PRIMARY KEY, path TEXT NOT NULL, width INTEGER NOT NULL,"
                 " height INTEGER NOT NULL, opened_ms INTEGER NOT NULL, view TEXT, mpp_x REAL, mpp_y REAL)");
    database.run("CREATE TABLE area_edits (id INTEGER PRIMARY KEY, slide TEXT NOT NULL, include INTEGER NOT NULL,"
                 " outline TEXT NOT NULL)");
    database.run("CREATE INDEX area_edits_by_slide ON area_edits (slide)");
    database.run(QString("PRAGMA user_version = %1").arg(schemaVersion));
}

int versionOf(Database& database)
{
    return database.run("PRAGMA user_version").at(0).at(0).toInt();
}

void requireSound(Database& database, const QString& path)
{
    if (database.run("PRAGMA quick_check(1)").at(0).at(0) != "ok") {
        throw DamagedDatabase(path, "the workspace is damaged");
    }
}

/// A connection to a workspace of today's version. Anything else is left as it is, for `prepare` or `restore`.
class WorkspaceDatabase : public Database {
public:
    explicit WorkspaceDatabase(const QString& path) : Database(path)
    {
        const int version = versionOf(*this);
        if (version > schemaVersion) {
            throw Error(path, "this workspace needs a newer version of Histolens");
        }
        if (version == 0) {
            throw DamagedDatabase(path, "the workspace is empty or missing");
        }
    }
};

QString jsonText(const QJsonValue& value)
{
    return QString::fromUtf8(value.toJson(QJsonValue::JsonFormat::Compact));
}

QString outlineText(const Level0Ring& outline)
{
    QJsonArray points;
    for (const Level0Point& point : outline) {
        points.append(QJsonArray{point.x, point.y});
    }
    return jsonText(points);
}

std::vector<SlideRecord> selectSlides(Database& database, const QString& clause, const QVariantList& values = {})
{
    std::vector<SlideRecord> records;
    for (const QVariantList& row :
         database.run("SELECT key, path, width, height, view, mpp_x, mpp_y FROM slides " + clause, values)) {
        SlideRecord record{.key = row[0].toString(),
                           .path = row[1].toString(),
                           .size = {row[2].toInt(), row[3].toInt()},
                           .view = QJsonDocument::fromJson(row[4].toByteArray()).object()};
        if (!row[5].isNull()) {
            record.calibration = {.x = row[5].toDouble(), .y = row[6].toDouble()};
        }
        for (const QVariantList& edit :
             database.run("SELECT include, outline FROM area_edits WHERE slide = ? ORDER BY id", {record.key})) {
            Level0Ring outline;
            for (const auto point : QJsonDocument::fromJson(edit[1].toByteArray()).array()) {
                outline.push_back({.x = point.toArray().at(0).toDouble(), .y = point.toArray().at(1).toDouble()});
            }
            record.edits.push_back({.include = edit[0].toBool(), .outline = std::move(outline)});
        }
        records.push_back(std::move(record));
    }
    return records;
}

void eraseSlide(const QString& path, const QString& key)
{
    WorkspaceDatabase database(path);
    database.run("PRAGMA secure_delete = ON"); // the path can name a patient
    database.transact([&] {
        database.run("DELETE FROM area_edits WHERE slide = ?", {key});
        database.run("DELETE FROM slides WHERE key = ?", {key});
    });
}

/// Work must not vanish unnoticed because another running copy removed its slide.
void requireOneChange(const QList<QVariantList>& changed, const QString& path)
{
    if (changed.isEmpty()) {
        throw Error(path, "the slide is no longer in this workspace; open it again");
    }
}

} // namespace

Workspace::Workspace(const QString& folder) : m_folder(QDir::cleanPath(QDir(folder).absolutePath())) {}

QString Workspace::databasePath() const
{
    return m_folder + "/workspace.sqlite";
}

ResultStore Workspace::results() const
{
    return ResultStore(m_folder + "/results");
}

void Workspace::prepare() const
{
    makeFolder(m_folder);
    Database fresh(databasePath());
    // An empty database beside backups has lost its content, and must not pass for a new one.
    if (versionOf(fresh) == 0 && backups().isEmpty()) {
        fresh.transact([&] {
            if (versionOf(fresh) == 0) {
                createSchema(fresh);
            }
        });
    }
    WorkspaceDatabase database(databasePath());
    requireSound(database, databasePath());
}

SlideRecord Workspace::remember(const QString& key, const QString& path, cv::Size size) const
{
    WorkspaceDatabase database(databasePath());
    SlideRecord record;
    database.transact([&] {
        database.run(
            "INSERT INTO slides (key, path, width, height, opened_ms) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET path = excluded.path, opened_ms = excluded.opened_ms",
            {key, QFileInfo(path).absoluteFilePath(), size.width, size.height, QDateTime::currentMSecsSinceEpoch()});
        record = selectSlides(database, "WHERE key = ?", {key}).at(0);
    });
    return record;
}

std::vector<SlideRecord> Workspace::slides() const
{
    WorkspaceDatabase database(databasePath());
    return selectSlides(database, "ORDER BY opened_ms DESC");
}

void Workspace::saveView(const QString& key, const QJsonObject& view) const
{
    WorkspaceDatabase(databasePath()).run("UPDATE slides SET view = ? WHERE key = ?", {jsonText(view), key});
}

void Workspace::saveCalibration(const QString& key, std::optional<Mpp> mpp) const
{
    const QVariantList values{mpp ? QVariant(mpp->x) : QVariant(), mpp ? QVariant(mpp->y) : QVariant(), key};
    WorkspaceDatabase database(databasePath());
    requireOneChange(database.run("UPDATE slides SET mpp_x = ?, mpp_y = ? WHERE key = ? RETURNING key", values),
                     databasePath());
}

void Workspace::addEdit(const QString& key, const AreaEdit& edit) const
{
    WorkspaceDatabase database(databasePath());
    requireOneChange(database.run("INSERT INTO area_edits (slide, include, outline)"
                                  " SELECT key, ?, ? FROM slides WHERE key = ? RETURNING id",
                                  {edit.include, outlineText(edit.outline), key}),
                     databasePath());
}

void Workspace::removeEdit(const QString& key, const AreaEdit& edit) const
{
    WorkspaceDatabase(databasePath())
        .run("DELETE FROM area_edits WHERE id ="
             " (SELECT max(id) FROM area_edits WHERE slide = ? AND include = ? AND outline = ?)",
             {key, edit.include, outlineText(edit.outline)});
}

std::vector<SlideRecord> Workspace::workThatFits(const SlideRecord& slide) const
{
    WorkspaceDatabase database(databasePath());
    auto records = selectSlides(database, "WHERE width = ? AND height = ? AND key != ? ORDER BY opened_ms DESC",
                                {slide.size.width, slide.size.height, slide.key});
    std::erase_if(records, [](const SlideRecord& record) { return !record.hasWork(); });
    return records;
}

SlideRecord Workspace::mergeWork(const SlideRecord& slide, const SlideRecord& other) const
{
    SlideRecord merged = remember(slide.key, slide.path, slide.size);
    if (other.calibration) {
        merged.calibration = other.calibration;
        saveCalibration(merged.key, merged.calibration);
    }
    for (const AreaEdit& edit : other.edits) {
        if (std::ranges::find(merged.edits, edit) == merged.edits.end()) {
            addEdit(merged.key, edit);
            merged.edits.push_back(edit);
        }
    }
    return merged;
}

void Workspace::forget(const QString& key) const
{
    eraseSlide(databasePath(), key);
    results().forget(key);
    for (const QString& backup : backups()) {
        eraseSlide(backup, key);
    }
}

void Workspace::backUp() const
{
    const QString folder = m_folder + "/backups";
    makeFolder(folder);
    WorkspaceDatabase database(databasePath());
    requireSound(database, databasePath());
    const QTemporaryDir scratch(folder + "/.new");
    if (!scratch.isValid()) {
        throw Error(folder, "no backup can be written: " + scratch.errorString());
    }
    database.run("VACUUM INTO ?", {scratch.filePath("copy")});
    writeFile(folder + '/' + QDate::currentDate().toString(Qt::ISODate) + ".sqlite",
              readFile(scratch.filePath("copy"), maxBackupBytes));
    for (const QString& old : backups().mid(backupsKept)) {
        QFile::remove(old);
    }
}

QStringList Workspace::backups() const
{
    QStringList files = findFiles(m_folder + "/backups", {"sqlite"});
    std::ranges::reverse(files);
    return files;
}

void Workspace::restore(const QString& backup) const
{
    if (!backup.isEmpty()) {
        WorkspaceDatabase copy(backup);
        requireSound(copy, backup);
    }
    const QString aside = m_folder + "/damaged-" + QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmmsszzz");
    for (const char* suffix : {"", "-journal"}) {
        if (QFile file(databasePath() + suffix); file.exists() && !file.rename(aside + ".sqlite" + suffix)) {
            throw Error(file.fileName(), "cannot be set aside: " + file.errorString());
        }
    }
    if (backup.isEmpty()) {
        Database fresh(databasePath());
        fresh.transact([&] { createSchema(fresh); });
    } else {
        writeFile(databasePath(), readFile(backup, maxBackupBytes));
    }
}

} // namespace histolens
