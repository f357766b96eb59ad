#include "core/workspace/workspace_database.h"
#include "core/base/error.h"

namespace histolens {

namespace {

constexpr int schemaVersion = 1;

} // namespace

WorkspaceDatabase::WorkspaceDatabase(const QString& path) : Database(path)
{
    const int version = schemaVersionOf(*this);
    if (version > schemaVersion) {
        throw Error(path, "this workspace needs a newer version of Histolens");
    }
    if (version == 0) {
        throw DamagedDatabase(path, "the workspace is empty or missing");
    }
}

int schemaVersionOf(Database& database)
{
    return database.run("PRAGMA user_version").at(0).at(0).toInt();
}

void createSchema(Database& database)
{
    database.run("CREATE TABLE slides (key TEXT PRIMARY KEY, path TEXT NOT NULL, width INTEGER NOT NULL,"
                 " height INTEGER NOT NULL, opened_ms INTEGER NOT NULL, view TEXT, mpp_x REAL, mpp_y REAL)");
    database.run("CREATE TABLE area_edits (id INTEGER PRIMARY KEY, slide TEXT NOT NULL, include INTEGER NOT NULL,"
                 " outline TEXT NOT NULL)");
    database.run("CREATE INDEX area_edits_by_slide ON area_edits (slide)");
    database.run("CREATE TABLE shapes (position INTEGER PRIMARY KEY, slide TEXT NOT NULL, id BLOB NOT NULL,"
                 " content BLOB NOT NULL, UNIQUE (slide, id))");
    // `undo` holds the shapes that an edit changed as they were before it, compressed against what they became.
    database.run(
        "CREATE TABLE shape_versions (number INTEGER PRIMARY KEY, slide TEXT NOT NULL, time_ms INTEGER NOT NULL,"
        " author TEXT, title TEXT, shape_count INTEGER NOT NULL, ids BLOB NOT NULL, undo BLOB NOT NULL)");
    database.run("CREATE INDEX shape_versions_by_slide ON shape_versions (slide)");
    database.run("CREATE TABLE reviews (slide TEXT PRIMARY KEY, content TEXT NOT NULL)");
    database.run(
        "CREATE TABLE decisions (slide TEXT NOT NULL, id TEXT NOT NULL, content TEXT NOT NULL, UNIQUE (slide, id))");
    database.run("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)");
    database.run(QString("PRAGMA user_version = %1").arg(schemaVersion));
}

void requireSlide(Database& database, const QString& key)
{
    if (database.run("SELECT 1 FROM slides WHERE key = ?", {key}).isEmpty()) {
        throw Error(database.path(), "the slide is no longer in this workspace; open it again");
    }
}

} // namespace histolens
