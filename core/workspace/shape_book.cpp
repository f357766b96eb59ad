#include "core/workspace/shape_book.h"

#include "core/annotation/merge.h"
#include "core/annotation/shape_bytes.h"
#include "core/base/delta.h"
#include "core/workspace/workspace_database.h"

#include <QDateTime>
#include <QRandomGenerator>

namespace histolens {

namespace {

constexpr qsizetype idBytes = 16;

ShapeSet readShapes(Database& database, const QString& key)
{
    ShapeSet shapes;
    database.forEachRow("SELECT content FROM shapes WHERE slide = ? ORDER BY position", {key},
                        [&](const QVariantList& row) {
                            for (const ShapePtr& shape : shapesIn(row[0].toByteArray())) {
                                shapes.put(shape);
                            }
                        });
    return shapes;
}

QVariantList latestVersion(Database& database, const QString& key)
{
    return database
        .run("SELECT number, time_ms FROM shape_versions WHERE slide = ? ORDER BY number DESC LIMIT 1", {key})
        .value(0);
}

Edit copiesOf(const auto& shapes)
{
    return changeShapes({shapes.begin(), shapes.end()}, [](Shape&) {});
}

} // namespace

ShapeBook::ShapeBook(Workspace workspace, QString key)
    : m_workspace(std::move(workspace)), m_key(std::move(key)), m_sitting(QRandomGenerator::system()->generate64())
{
}

Step ShapeBook::put(const QString& title, const ShapeList& shapes, bool isForeign)
{
    Step step{.title = title, .after = shapes, .isForeign = isForeign};
    if (!shapes.empty()) {
        m_unsavedTitle = isSaved() ? title : "Several edits";
    }
    for (const ShapePtr& shape : shapes) {
        step.before.push_back(m_shapes.find(shape->id));
        m_unsaved.try_emplace(m_unsaved.end(), m_shapes.put(shape), step.before.back());
    }
    return step;
}

Step ShapeBook::apply(const QString& title, Edit edit)
{
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    ++m_edits;
    ShapeList changed;
    for (Shape& shape : edit) {
        shape.id = shape.id.isNull() ? newShapeId() : shape.id;
        const ShapePtr current = m_shapes.find(shape.id);
        if (current->hasContentOf(shape)) {
            continue;
        }
        // A shape from a file keeps the credit that the file gives.
        if (current->exists() || shape.author.isEmpty() || shape.lineage == Lineage()) {
            shape.author = m_author;
            shape.changedMs = now;
        }
        shape.lineage = current->lineage.joinedWith(shape.lineage).with(m_sitting, m_edits);
        changed.push_back(shared(std::move(shape)));
    }
    return put(title, changed, false);
}

Step ShapeBook::merge(const QString& title, const ShapeList& incoming)
{
    return put(title, mergedVersions(m_shapes, incoming), true);
}

Step ShapeBook::repeat(const QString& title, const ShapeList& shapes, bool isForeign)
{
    return isForeign ? put(title, shapes, true) : apply(title, copiesOf(shapes));
}

Step ShapeBook::undo(const Step& step)
{
    return repeat("Undo " + step.title, step.before, step.isForeign);
}

Step ShapeBook::redo(const Step& step)
{
    return repeat("Redo " + step.title, step.after, step.isForeign);
}

void ShapeBook::catchUp(Database& database, Step& step)
{
    // A workspace that was put back from a backup has lost edits that this book took for stored.
    const bool hasOurPast =
        m_version.isEmpty() ||
        !database.run("SELECT 1 FROM shape_versions WHERE number = ? AND time_ms = ?", m_version).isEmpty();
    const ShapeSet stored = readShapes(database, m_key);
    for (qsizetype position = 0; !hasOurPast && position < m_shapes.all().size(); ++position) {
        m_unsaved.try_emplace(position);
        m_unsavedTitle = "Store again";
    }
    for (auto& [position, shape] : m_unsaved) {
        shape = stored.find(m_shapes.all()[position]->id);
    }
    ShapeList contested;
    for (const ShapePtr& theirs : stored.all()) {
        if (m_unsaved.contains(m_shapes.positionOf(theirs->id))) {
            contested.push_back(theirs);
        } else if (const ShapePtr mine = m_shapes.find(theirs->id); mine->lineage != theirs->lineage) {
            step.before.push_back(mine);
            step.after.push_back(theirs);
            m_shapes.put(theirs);
        }
    }
    merge({}, contested);
}

void ShapeBook::writeUnsaved(Database& database) const
{
    QByteArray ids;
    QByteArray before;
    QByteArray after;
    for (const auto& [position, stored] : m_unsaved) {
        const Shape& shape = *m_shapes.all()[position];
        QByteArray content;
        appendShape(content, shape);
        database.run("INSERT INTO shapes (slide, id, content) VALUES (?, ?, ?)"
                     " ON CONFLICT DO UPDATE SET content = excluded.content",
                     {m_key, shape.id.toRfc4122(), content});
        ids += shape.id.toRfc4122();
        // A shape that was not there has no earlier state, which spares a large import most of this.
        if (stored->exists()) {
            appendShape(before, *stored);
            after += shape.exists() ? content : QByteArray();
        }
        ids += stored->exists() ? '\1' : '\0';
    }
    database.run("INSERT INTO shape_versions (slide, time_ms, author, title, shape_count, ids, undo)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {m_key, QDateTime::currentMSecsSinceEpoch(), m_author, m_unsavedTitle,
                  static_cast<qint64>(std::ranges::count_if(m_shapes.all(), &Shape::exists)), ids,
                  deltaFrom(after, before)});
}

Step ShapeBook::save()
{
    WorkspaceDatabase database(m_workspace.databasePath());
    Step step{.isForeign = true};
    if (isSaved() && latestVersion(database, m_key) == m_version) {
        return step;
    }
    database.run("PRAGMA cache_size = -65536");
    QVariantList latest;
    // A workspace that cannot be written can still be read.
    database.transact(
        [&] {
            if (latest = latestVersion(database, m_key); latest != m_version) {
                catchUp(database, step);
            }
            if (!isSaved()) {
                requireSlide(database, m_key);
                writeUnsaved(database);
                latest = latestVersion(database, m_key);
            }
        },
        isSaved() ? Database::Lock::WhenWritten : Database::Lock::AtOnce);
    m_version = latest;
    m_unsaved.clear();
    return step;
}

std::vector<ShapeVersion> ShapeBook::versions() const
{
    std::vector<ShapeVersion> found;
    WorkspaceDatabase(m_workspace.databasePath())
        .forEachRow("SELECT number, time_ms, author, title, shape_count FROM shape_versions WHERE slide = ?"
                    " ORDER BY number DESC",
                    {m_key}, [&](const QVariantList& row) {
                        found.push_back({.number = row[0].toLongLong(),
                                         .timeMs = row[1].toLongLong(),
                                         .author = row[2].toString(),
                                         .title = row[3].toString(),
                                         .shapeCount = row[4].toLongLong()});
                    });
    return found;
}

Edit ShapeBook::editBackTo(qint64 version) const
{
    WorkspaceDatabase database(m_workspace.databasePath());
    ShapeSet then;
    const auto stepBack = [&](const QVariantList& row) {
        const QByteArray ids = row[0].toByteArray();
        QByteArray after;
        for (qsizetype at = 0; at + idBytes < ids.size(); at += idBytes + 1) {
            const ShapePtr shape = then.find(QUuid::fromRfc4122(QByteArrayView(ids).sliced(at, idBytes)));
            if (ids[at + idBytes] != 0 && shape->exists()) {
                appendShape(after, *shape);
            }
            then.put(shared(deleted(*shape)));
        }
        for (const ShapePtr& shape : shapesIn(applyDelta(after, row[1].toByteArray()))) {
            then.put(shape);
        }
    };
    database.transact(
        [&] {
            then = readShapes(database, m_key);
            database.forEachRow(
                "SELECT ids, undo FROM shape_versions WHERE slide = ? AND number > ? ORDER BY number DESC",
                {m_key, version}, stepBack);
        },
        Database::Lock::WhenWritten);
    for (const ShapePtr& shape : m_shapes.all()) {
        then.put(then.find(shape->id));
    }
    return copiesOf(then.all());
}

ShapeSet storedShapes(const Workspace& workspace, const QString& key)
{
    WorkspaceDatabase database(workspace.databasePath());
    return readShapes(database, key);
}

} // namespace histolens
