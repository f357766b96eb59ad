#include "core/workspace/workspace.h"

#include "core/base/files.h"
#include "core/slide/content_key.h"
#include "core/workspace/workspace_database.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

namespace histolens {
namespace {

constexpr int backupsKept = 14;

void requireSound(Database& database, const QString& path)
{
    if (database.run("PRAGMA quick_check(1)").at(0).at(0) != "ok") {
        throw DamagedDatabase(path, "the workspace is damaged");
    }
}

QString jsonText(const QJsonValue& value)
{
    return QString::fromUtf8(value.toJson(QJsonValue::JsonFormat::Compact));
}

QString outlineText(const Level0Ring& outline)
{
    return jsonText(toJson(outline));
}

std::vector<SlideRecord> selectSlides(Database& database, const QString& clause, const QVariantList& values = {})
{
    std::vector<SlideRecord> records;
    for (const QVariantList& row : database.run("SELECT key, path, width, height, view, mpp_x, mpp_y,"
                                                " EXISTS (SELECT 1 FROM shapes WHERE slide = key),"
                                                " EXISTS (SELECT 1 FROM decisions WHERE slide = key) FROM slides " +
                                                    clause,
                                                values)) {
        SlideRecord record{.key = row[0].toString(),
                           .path = row[1].toString(),
                           .size = {row[2].toInt(), row[3].toInt()},
                           .view = QJsonDocument::fromJson(row[4].toByteArray()).object(),
                           .hasShapes = row[7].toBool(),
                           .hasDecisions = row[8].toBool()};
        if (!row[5].isNull()) {
            record.calibration = {.x = row[5].toDouble(), .y = row[6].toDouble()};
        }
        for (const QVariantList& edit :
             database.run("SELECT include, outline FROM area_edits WHERE slide = ? ORDER BY id", {record.key})) {
            record.edits.push_back({.include = edit[0].toBool(),
                                    .outline = ringFromJson(QJsonDocument::fromJson(edit[1].toByteArray()).array())});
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
        for (const char* table : {"area_edits", "shapes", "shape_versions", "reviews", "decisions"}) {
            database.run(QString("DELETE FROM %1 WHERE slide = ?").arg(table), {key});
        }
        database.run("DELETE FROM slides WHERE key = ?", {key});
    });
}

ClassList selectClasses(Database& database)
{
    const QList<QVariantList> rows = database.run("SELECT value FROM settings WHERE name = 'classes'");
    return rows.isEmpty() ? ClassList::defaults()
                          : ClassList::fromJson(QJsonDocument::fromJson(rows[0][0].toByteArray()).array());
}

} // namespace

QString SlideRecord::name() const
{
    return path.isEmpty() ? "Slide " + slideCode(key) : QFileInfo(path).fileName();
}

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
    if (schemaVersionOf(fresh) == 0 && backups().isEmpty()) {
        fresh.transact([&] {
            if (schemaVersionOf(fresh) == 0) {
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

void Workspace::makeRoomFor(const SlideRecord& slide) const
{
    prepare();
    remember(slide.key, slide.path, slide.size);
}

SlideRecord Workspace::expect(const QString& key, cv::Size size) const
{
    WorkspaceDatabase database(databasePath());
    database.run("INSERT OR IGNORE INTO slides (key, path, width, height, opened_ms) VALUES (?, '', ?, ?, 0)",
                 {key, size.width, size.height});
    return selectSlides(database, "WHERE key = ?", {key}).at(0);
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
    database.transact([&] {
        requireSlide(database, key);
        database.run("UPDATE slides SET mpp_x = ?, mpp_y = ? WHERE key = ?", values);
    });
}

void Workspace::addEdit(const QString& key, const AreaEdit& edit) const
{
    WorkspaceDatabase database(databasePath());
    database.transact([&] {
        requireSlide(database, key);
        database.run("INSERT INTO area_edits (slide, include, outline) VALUES (?, ?, ?)",
                     {key, edit.include, outlineText(edit.outline)});
    });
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
    return addWork(remember(slide.key, slide.path, slide.size), other);
}

SlideRecord Workspace::addWork(SlideRecord slide, const SlideRecord& other) const
{
    if (other.calibration) {
        slide.calibration = other.calibration;
        saveCalibration(slide.key, slide.calibration);
    }
    for (const AreaEdit& edit : other.edits) {
        if (std::ranges::find(slide.edits, edit) == slide.edits.end()) {
            addEdit(slide.key, edit);
            slide.edits.push_back(edit);
        }
    }
    return slide;
}

ClassList Workspace::classes() const
{
    WorkspaceDatabase database(databasePath());
    return selectClasses(database);
}

ClassList Workspace::changeClasses(const std::function<void(ClassList&)>& change) const
{
    WorkspaceDatabase database(databasePath());
    ClassList classes;
    database.transact([&] {
        classes = selectClasses(database);
        change(classes);
        database.run("REPLACE INTO settings VALUES ('classes', ?)", {jsonText(classes.toJson())});
    });
    return classes;
}

void Workspace::forget(const QString& key) const
{
    eraseSlide(databasePath(), key);
    results().forget(key);
    if (isContentKey(key)) {
        QDir(reviewedFolder(key)).removeRecursively();
    }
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
    copyFile(scratch.filePath("copy"), folder + '/' + QDate::currentDate().toString(Qt::ISODate) + ".sqlite");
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
        copyFile(backup, databasePath());
    }
}

} // namespace histolens
