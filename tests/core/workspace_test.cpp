#include "core/base/files.h"
#include "core/job/parallel.h"
#include "core/workspace/database.h"
#include "core/workspace/workspace.h"
#include "core/workspace/workspace_list.h"
#include "tests/support/fixtures.h"

using namespace histolens;
using namespace histolens::test;

namespace {

QString keyOf(int number)
{
    return "1-" + QString::number(number).rightJustified(32, '0');
}

AreaEdit editAt(double x)
{
    return {.include = true, .outline = {{.x = x, .y = 0.1}, {.x = 1e5 / 3, .y = 2}, {.x = 7, .y = 9}}};
}

Workspace withOneSlide(const QString& name)
{
    Workspace workspace(scratch(name));
    workspace.prepare();
    workspace.remember(keyOf(1), "/slides/O'Brien; DROP TABLE slides.svs", {100, 50});
    workspace.saveCalibration(keyOf(1), Mpp{.x = 0.25, .y = 0.26});
    workspace.addEdit(keyOf(1), editAt(1));
    return workspace;
}

class WorkspaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void keepsWorkUnderANewPath()
    {
        const SlideRecord record = withOneSlide("moved").remember(keyOf(1), "/elsewhere/renamed.svs", {100, 50});
        QCOMPARE(record.path, "/elsewhere/renamed.svs");
        QVERIFY(record.calibration == (Mpp{.x = 0.25, .y = 0.26}));
        QVERIFY(record.edits == std::vector{editAt(1)});
    }

    static void severalCopiesWriteAtOnce()
    {
        parallelFor(40, 4, [](std::size_t index) {
            const Workspace copy(scratch("shared"));
            copy.prepare();
            copy.remember(keyOf(1), "a.svs", {100, 50});
            copy.addEdit(keyOf(1), editAt(static_cast<double>(index)));
            copy.backUp();
        });
        QCOMPARE(Workspace(scratch("shared")).slides().at(0).edits.size(), 40U);
    }

    static void restoresADamagedWorkspace_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("overwritten") << QByteArray(9000, 'x');
        QTest::newRow("emptied") << QByteArray();
    }

    static void restoresADamagedWorkspace()
    {
        QFETCH(const QByteArray, content);
        const Workspace workspace = withOneSlide(QTest::currentDataTag());
        workspace.backUp();
        writeFile(workspace.folder() + "/workspace.sqlite", content);
        QVERIFY_THROWS_EXCEPTION(DamagedDatabase, workspace.prepare());
        QVERIFY_THROWS_EXCEPTION(DamagedDatabase, workspace.backUp());
        workspace.restore(workspace.backups().first());
        workspace.prepare();
        QVERIFY(workspace.slides().at(0).edits == std::vector{editAt(1)});
        QCOMPARE(QDir(workspace.folder()).entryList({"damaged-*"}).size(), 1);
    }

    static void leavesANewerWorkspaceAlone()
    {
        const Workspace workspace = withOneSlide("newer");
        Database(workspace.folder() + "/workspace.sqlite").run("PRAGMA user_version = 999");
        VERIFY_CONTAINS(errorOf([&] { workspace.prepare(); }), "newer version");
    }

    static void aRemovedSlideLeavesNoTrace()
    {
        const Workspace workspace = withOneSlide("removed");
        workspace.results().saveScanState(keyOf(1), {.scannedShare = 1});
        workspace.backUp();
        workspace.forget(keyOf(1));
        QVERIFY(!workspace.results().scanState(keyOf(1)));
        const QStringList files = findFiles(workspace.folder(), {"sqlite"});
        QCOMPARE(files.size(), 2);
        for (const QString& file : files) {
            QVERIFY(!readFile(file, 1 << 24).contains("O'Brien"));
        }
    }

    static void trimmingSparesWorkAndOpenSlides()
    {
        const Workspace workspace = withOneSlide("trimmed");
        const ResultStore results = workspace.results();
        for (const int number : {1, 2, 3, 4}) {
            writeFile(results.slideFolder(keyOf(number)) + "/block", QByteArray(1000, 'x'));
            QTest::qSleep(20); // so that their times differ
        }
        writeFile(results.slideFolder("notes") + "/mine.txt", "the user's");
        results.trim(2000, {keyOf(2)});
        QCOMPARE(QDir(results.slideFolder({})).entryList(QDir::Dirs | QDir::NoDotAndDotDot),
                 (QStringList{keyOf(2), keyOf(4), "notes"}));
        QVERIFY(workspace.slides().at(0).hasWork());
    }

    static void attachesWorkToASlideOfTheSameSize()
    {
        const Workspace workspace = withOneSlide("attached");
        QVERIFY(workspace.workThatFits(workspace.remember(keyOf(3), "other.svs", {100, 51})).empty());
        const SlideRecord stripped = workspace.remember(keyOf(2), "stripped.svs", {100, 50});
        const SlideRecord earlier = workspace.workThatFits(stripped).at(0);
        workspace.mergeWork(stripped, earlier);
        QVERIFY(workspace.mergeWork(stripped, earlier).edits == earlier.edits);
        QVERIFY(workspace.slides().at(0).calibration == earlier.calibration);
    }

    static void anyTextNamesAWorkspace()
    {
        qputenv("XDG_DATA_HOME", scratch("data").toUtf8());
        const QString name = "../Studie <b>Ü</b>: 50%";
        QVERIFY(createWorkspace(name).folder().startsWith(scratch("data/histolens/workspaces/")));
        QCOMPARE(nameOf(namedWorkspaces().at(0)), name);
        VERIFY_CONTAINS(errorOf([&] { createWorkspace(name.toUpper()); }), "already");
    }
};

} // namespace

QTEST_GUILESS_MAIN(WorkspaceTest)
#include "workspace_test.moc"
