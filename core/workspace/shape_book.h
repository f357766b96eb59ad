#pragma once

#include "core/annotation/operations.h"
#include "core/workspace/workspace.h"

#include <map>

namespace histolens {

class Database;

/// What one edit did.
struct Step {
    QString title;
    ShapeList before;
    ShapeList after;
    /// Made elsewhere. Undoing it only forgets it, so that no hand-over passes that on as a deletion.
    bool isForeign = false;
};

/// A slide's shapes as they were after an edit.
struct ShapeVersion {
    qint64 number = 0;
    qint64 timeMs = 0;
    QString author;
    QString title;
    qint64 shapeCount = 0;
};

/// A slide's shapes, and their history in a workspace. Edits take effect in memory and stay there until `save`
/// succeeds, so a failure loses nothing. Several books can share a slide. One thread at a time may use each.
class ShapeBook {
public:
    /// It is empty until the first `save`, which reads what is stored.
    ShapeBook(Workspace workspace, QString key);

    const ShapeSet& shapes() const { return m_shapes; }
    bool isSaved() const { return m_unsaved.empty(); }
    void setAuthor(const QString& author) { m_author = author; }

    /// Gives the shapes that really change an id if they lack one, the author, the time, and a longer lineage.
    Step apply(const QString& title, Edit edit);
    /// Takes in another's versions of shapes; see mergedVersions.
    Step merge(const QString& title, const ShapeList& incoming);
    Step undo(const Step& step);
    Step redo(const Step& step);

    // These throw Error.

    /// Stores the edits as one version, and takes in and returns whatever other books have stored meanwhile.
    Step save();
    /// Newest first.
    std::vector<ShapeVersion> versions() const;
    /// The edit that returns to a version, or for 0 to the time before the first.
    Edit editBackTo(qint64 version) const;

private:
    Step put(const QString& title, const ShapeList& shapes, bool isForeign);
    Step repeat(const QString& title, const ShapeList& shapes, bool isForeign);
    void catchUp(Database& database, Step& step);
    void writeUnsaved(Database& database) const;

    Workspace m_workspace;
    QString m_key;
    QString m_author;
    quint64 m_sitting;
    quint64 m_edits = 0;
    ShapeSet m_shapes;
    std::map<qsizetype, ShapePtr> m_unsaved; ///< by position: what the workspace still has instead
    QString m_unsavedTitle;
    QVariantList m_version; ///< the number and time of the last one that this book has seen
};

/// The slide's shapes as they are stored, with the deleted ones. Throws Error.
ShapeSet storedShapes(const Workspace& workspace, const QString& key);

} // namespace histolens
