#include "core/annotation/merge.h"

#include <QSet>

namespace histolens {

namespace {

void mergeVersion(const ShapeSet& own, const ShapePtr& theirs, ShapeList& changes)
{
    const ShapePtr mine = own.find(theirs->id);
    if (mine->lineage.includes(theirs->lineage)) {
        return;
    }
    if (theirs->lineage.includes(mine->lineage)) {
        changes.push_back(theirs);
        return;
    }
    const auto rank = [](const ShapePtr& one) {
        return std::tuple(one->exists(), one->changedMs, one->lineage.text());
    };
    const bool keepsMine = rank(mine) > rank(theirs);
    Shape kept = keepsMine ? *mine : *theirs;
    Shape rival = keepsMine ? *theirs : *mine;
    const bool differs = !kept.hasContentOf(rival);
    kept.lineage = kept.lineage.joinedWith(rival.lineage);
    kept.dispute = differs ? kept.id : kept.dispute;
    rival.dispute = kept.id;
    rival.id = QUuid::createUuidV5(kept.id, rival.lineage.text());
    changes.push_back(shared(kept));
    if (differs && rival.exists() && !own.find(rival.id)->lineage.includes(rival.lineage)) {
        changes.push_back(shared(rival));
    }
}

/// The same wherever the rings start, and whichever way they run.
std::size_t fingerprint(const Shape& shape)
{
    std::size_t sum = qHashMulti(0, shape.className, shape.name, shape.geometry.isArea());
    for (const Part& part : shape.geometry.parts()) {
        for (const Level0Ring& ring : part) {
            for (const Level0Point& point : std::span(ring).subspan(shape.geometry.isArea() ? 1 : 0)) {
                sum += qHashBits(&point, sizeof point);
            }
        }
    }
    return sum;
}

} // namespace

ShapeList mergedVersions(const ShapeSet& own, const ShapeList& incoming)
{
    ShapeList changes;
    for (const ShapePtr& theirs : incoming) {
        mergeVersion(own, theirs, changes);
    }
    return changes;
}

std::vector<Shape> importEdit(const ShapeSet& own, const ShapeList& incoming)
{
    QSet<std::size_t> present;
    for (const ShapePtr& shape : own.existing()) {
        present.insert(fingerprint(*shape));
    }
    QSet<QUuid> taken;
    std::vector<Shape> edit;
    edit.reserve(incoming.size());
    for (const ShapePtr& theirs : incoming) {
        if (!theirs->exists() || (!present.isEmpty() && present.contains(fingerprint(*theirs)))) {
            continue;
        }
        Shape added = *theirs;
        added.id = added.id.isNull() || taken.contains(added.id) ? newShapeId() : added.id;
        taken.insert(added.id);
        if (Shape mine = *own.find(added.id); mine.exists() && !added.lineage.includes(mine.lineage)) {
            mine.dispute = added.dispute = mine.id;
            added.id = newShapeId();
            edit.push_back(mine);
        }
        edit.push_back(std::move(added));
    }
    return edit;
}

} // namespace histolens
