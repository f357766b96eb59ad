#include "core/annotation/annotation_file.h"
#include "core/annotation/merge.h"
#include "core/base/files.h"
#include "core/workspace/hand_over.h"
#include "core/workspace/shape_book.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

#include <rapidcheck.h>

using namespace histolens;
using namespace histolens::test;

namespace {

/// Someone with a workspace of their own, and one slide in it.
struct Desk {
    Workspace workspace{scratch(QUuid::createUuid().toString())};
    QString key = "1-" + QString(32, 'a');
    ShapeBook book{workspace, key};

    Desk()
    {
        workspace.prepare();
        workspace.remember(key, "Meier.tif", {1000, 1000});
    }

    Step apply(const Edit& edit)
    {
        Step step = book.apply("Edit", edit);
        book.save();
        return step;
    }

    Step editAtRandom(std::mt19937& random)
    {
        const ShapeList shapes = book.shapes().existing();
        Shape shape = randomShape(random);
        if (!shapes.empty() && random() % 3 != 0) {
            shape.id = shapes[random() % shapes.size()]->id;
            shape = random() % 3 == 0 ? deleted(shape) : shape;
        }
        return apply({shape});
    }

    QString handOver() const
    {
        const QString folder = scratch(QUuid::createUuid().toString());
        exportHandOver(workspace, {key}, folder, false, {});
        return folder;
    }

    qsizetype take(const QString& folder)
    {
        const qsizetype changed = importHandOver(workspace, folder, "", {}).shapes;
        book.save();
        return changed;
    }
};

Shape renamed(const ShapePtr& shape, const QString& name)
{
    Shape changed = *shape;
    changed.name = name;
    return changed;
}

class ShapeBookTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void undoAndRedoRetraceEveryStep()
    {
        QVERIFY(rc::check([](unsigned seed) {
            std::mt19937 random(seed);
            Desk desk;
            std::vector<ShapeSet> states{{}};
            std::vector<Step> steps;
            while (steps.size() < 6) {
                steps.push_back(desk.editAtRandom(random));
                states.push_back(desk.book.shapes());
            }
            for (std::size_t index = steps.size(); index-- > 0;) {
                desk.book.undo(steps[index]);
                RC_ASSERT(haveSameContent(desk.book.shapes(), states[index]));
            }
            const std::size_t redone = random() % states.size();
            for (const Step& step : steps | std::views::take(redone)) {
                desk.book.redo(step);
            }
            desk.book.save();
            RC_ASSERT(haveSameContent(storedShapes(desk.workspace, desk.key), states[redone]));

            const std::size_t version = random() % states.size();
            RC_ASSERT(desk.book.versions().size() >= steps.size());
            desk.apply(desk.book.editBackTo(
                version == 0 ? 0 : desk.book.versions().rbegin()[static_cast<int>(version) - 1].number));
            RC_ASSERT(haveSameContent(desk.book.shapes(), states[version]));
        }));
    }

    static void handOversBringBothSidesToTheSameShapes()
    {
        QVERIFY(rc::check([](unsigned seed) {
            std::mt19937 random(seed);
            std::array<Desk, 2> desks;
            for (int step = 0; step < 8; ++step) {
                const std::size_t side = random() % 2;
                desks.at(side).editAtRandom(random);
                if (random() % 3 == 0) {
                    desks.at(1 - side).take(desks.at(side).handOver());
                }
            }
            desks[1].take(desks[0].handOver());
            const QString back = desks[1].handOver();
            desks[0].take(back);
            RC_ASSERT(haveSameContent(desks[0].book.shapes(), desks[1].book.shapes()));
            RC_ASSERT(desks[0].take(back) == 0);
        }));
    }

    static void aReturnedHandOverAppliesEditsAndKeepsBothSidesOfADispute()
    {
        Desk owner;
        Desk helper;
        const ShapeList shapes = owner.apply(Edit(3, {.geometry = rectangle(0, 0, 9, 9)})).after;
        const QString sent = owner.handOver();
        QVERIFY(!readFile(sent + '/' + handOverIndexName, 1 << 20).contains("Meier"));
        helper.take(sent);
        helper.apply({deleted(*shapes[0]), renamed(shapes[1], "theirs"), renamed(shapes[2], "theirs too")});
        owner.apply({renamed(shapes[2], "mine")});
        owner.take(helper.handOver());

        const ShapeSet& merged = owner.book.shapes();
        QVERIFY(!merged.find(shapes[0]->id)->exists());
        QCOMPARE(merged.find(shapes[1]->id)->name, "theirs");
        const ShapeList disputed = merged.existing() |
                                   std::views::filter([](const ShapePtr& one) { return !one->dispute.isNull(); }) |
                                   std::ranges::to<ShapeList>();
        QCOMPARE(disputed.size(), 2U);
        QCOMPARE((QSet{disputed[0]->name, disputed[1]->name}), (QSet<QString>{"mine", "theirs too"}));
        owner.apply(keepVersions(merged, {disputed[1]}));
        QCOMPARE(merged.existing().size(), 2U);
        QCOMPARE(owner.take(sent), 0);
    }

    static void importingAFileTwiceAddsNothing()
    {
        Desk desk;
        writeAnnotations(scratch("twice.xml"), {shared({.geometry = rectangle(0, 0, 9, 9)})}, {}, {});
        for (const std::size_t added : {1U, 0U}) {
            QCOMPARE(desk.apply(importEdit(desk.book.shapes(), readAnnotations(scratch("twice.xml"), {}).shapes))
                         .after.size(),
                     added);
        }
    }

    static void twoRunningCopiesKeepEachOthersShapes()
    {
        Desk desk;
        ShapeBook other(desk.workspace, desk.key);
        other.save();
        desk.apply({{.geometry = rectangle(0, 0, 1, 1)}});
        other.apply("Edit", {{.geometry = rectangle(0, 0, 2, 2)}});
        other.save();
        QCOMPARE(areaOf(storedShapes(desk.workspace, desk.key).existing()), 5.0);
    }
};

} // namespace

QTEST_GUILESS_MAIN(ShapeBookTest)
#include "shape_book_test.moc"
