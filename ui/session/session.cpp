#include "ui/session/session.h"

#include "core/demo/demo_slide.h"
#include "ui/session/preferences.h"

#include "core/review/review_store.h"
#include "ui/session/shape_exchange.h"
#include <QFileInfo>
#include <QPointer>

namespace histolens {

Session::Session(Model model, Workspace workspace)
    : m_model(std::make_shared<const Model>(std::move(model))), m_store(std::move(workspace))
{
    connect(&m_store, &StoreQueue::failed, this, [this](const QString& text) { Q_EMIT notice({.text = text}); });
    connect(&m_store, &StoreQueue::damaged, this, &Session::offerRestore);
    connect(&m_training, &TrainingJob::finished, &m_shelf, &ModelShelf::reload);
    auto* hourly = new QTimer(this);
    hourly->callOnTimeout(this, &Session::backUp);
    hourly->start(std::chrono::hours(1));
    enterWorkspace();
}

Session::~Session()
{
    leaveWorkspace();
}

void Session::setModel(Model model)
{
    m_model = std::make_shared<const Model>(std::move(model));
    m_worklist.reset();
    Q_EMIT modelChanged();
}

void Session::setComparedModel(Model model)
{
    m_comparedModel = std::make_shared<const Model>(std::move(model));
    Q_EMIT comparedModelChanged();
}

void Session::enterWorkspace()
{
    m_visit = std::make_unique<QObject>();
    m_store.run([](const Workspace& workspace) {
        workspace.prepare();
        workspace.backUp();
    });
    m_classes.reset();
    m_worklist.reset();
}

void Session::leaveWorkspace()
{
    m_visit.reset();
    while (!m_documents.empty()) {
        close(m_documents.back().get());
    }
    m_jobs.cancelAll();
    backUp();
}

void Session::backUp()
{
    m_store.run([](const Workspace& workspace) { workspace.backUp(); });
}

void Session::switchTo(Workspace workspace)
{
    leaveWorkspace();
    m_store.setWorkspace(std::move(workspace));
    enterWorkspace();
    Q_EMIT workspaceChanged();
}

int Session::runJob(const QString& title, std::function<void(const JobControl&)> work, std::function<void()> onDone)
{
    return m_jobs.submit(
        {.title = title, .work = std::move(work), .onEnd = [this, onDone = std::move(onDone)](const JobStatus& status) {
             if (status.state == JobStatus::State::Failed) {
                 Q_EMIT notice({.text = status.failure});
             } else if (status.state == JobStatus::State::Done && onDone) {
                 onDone();
             }
         }});
}

int Session::open(const QString& path, const OnOpened& onOpened)
{
    return open("Opening " + QFileInfo(path).fileName(), [path](const JobControl&) { return path; }, onOpened);
}

int Session::openDemo(const OnOpened& onOpened)
{
    return open(
        "Drawing the demo slide", [](const JobControl& job) { return makeDemoSlide(demoFolder(), job); }, onOpened);
}

int Session::open(const QString& title, std::function<QString(const JobControl&)> pathOf, const OnOpened& onOpened)
{
    const auto opened = std::make_shared<OpenedSlide>();
    const auto read = [opened, pathOf = std::move(pathOf)](const JobControl& job) {
        *opened = openSlide(pathOf(job), job);
    };
    return runJob(title, read, [this, opened, onOpened] {
        const SlideRecord blank{
            .key = opened->key, .path = opened->slide->path(), .size = opened->slide->info().size()};
        m_store
            .run([blank](const Workspace& workspace) {
                return CaseSlide{.record = workspace.remember(blank.key, blank.path, blank.size),
                                 .review = loadReview(workspace, blank.key)};
            })
            .then(m_visit.get(), [this, opened, onOpened, blank](const CaseSlide& stored) {
                // A slide can be viewed even if the workspace fails.
                onOpened(adopt(std::move(*opened), stored.record.key.isEmpty() ? blank : stored.record, stored.review));
                Q_EMIT slidesChanged();
            });
    });
}

SlideDocument& Session::adopt(OpenedSlide opened, SlideRecord record, const SlideReview& review)
{
    if (SlideDocument* known = document(record.key)) {
        known->setPath(record.path);
        return *known;
    }
    m_store.run([key = record.key, image = opened.miniature](const Workspace& workspace) {
        workspace.results().saveThumbnail(key, image);
    });
    SlideDocument& added =
        *m_documents.emplace_back(std::make_unique<SlideDocument>(*this, std::move(opened), std::move(record), review));
    const auto closeIfIdle = [this, document = QPointer(&added)] {
        if (document && document->isIdle()) {
            close(document);
        }
    };
    connect(&added, &SlideDocument::changed, this, closeIfIdle, Qt::QueuedConnection);
    trimResults(preferences::resultLimitBytes.get());
    connect(&added.shapes(), &ShapeEditor::savingFailed, this,
            [this, &added](const QString& reason) { Q_EMIT savingFailed(&added, reason); });

    return added;
}

SlideDocument* Session::document(const QString& key) const
{
    const auto found = std::ranges::find(m_documents, key, &SlideDocument::key);
    return found == m_documents.end() ? nullptr : found->get();
}

std::vector<SlideDocument*> Session::finishEdits()
{
    std::vector<SlideDocument*> unsaved;
    for (const auto& document : m_documents) {
        if (!document->shapes().isSaved()) {
            document->shapes().refresh();
        }
        document->shapes().finish();
        if (!document->shapes().isSaved()) {
            unsaved.push_back(document.get());
        }
    }
    return unsaved;
}

bool Session::finishReviews()
{
    for (const auto& document : m_documents) {
        document->reviewer().record().synchronise();
    }
    m_store.run([](const Workspace&) {}).waitForFinished();
    return std::ranges::all_of(m_documents, [](const auto& one) { return one->reviewer().record().isSaved(); });
}

void Session::offerWork(SlideDocument& document)
{
    offerEarlierWork(document);
    offerAnnotations(document);
}

void Session::refreshWork()
{
    m_classes.reload();
    m_worklist.reload();
    for (const auto& document : m_documents) {
        document->shapes().refresh();
        document->reviewer().record().synchronise();
    }
}

void Session::takeInWork(const QString& title)
{
    m_classes.reload();
    for (const auto& document : m_documents) {
        document->shapes().takeIn(title);
        document->mergeWork(document->record());
    }
    Q_EMIT slidesChanged();
}

void Session::close(SlideDocument* document)
{
    Q_EMIT aboutToClose(document);
    document->shapes().finish();
    std::erase_if(m_documents, [&](const auto& one) { return one.get() == document; });
}

void Session::forget(const QString& key)
{
    if (SlideDocument* open = document(key)) {
        close(open);
    }
    // A scan that is stopping may still write a block, so the removal waits for it.
    m_jobs.afterJobsOf(key, [this, key, workspace = workspace()] {
        m_store.run([key, workspace](const Workspace&) { workspace.forget(key); }).then(this, [this] {
            Q_EMIT slidesChanged();
        });
    });
}

void Session::trimResults(qint64 limitBytes)
{
    QStringList inUse;
    for (const auto& document : m_documents) {
        inUse.append(document->key());
    }
    m_store.run([=](const Workspace& workspace) { workspace.results().trim(limitBytes, inUse); });
}

void Session::offerEarlierWork(SlideDocument& document)
{
    if (document.record().hasWork()) {
        return;
    }
    const auto findOrphans = [slide = document.record()](const Workspace& workspace) {
        std::vector<SlideRecord> fitting = workspace.workThatFits(slide);
        std::erase_if(fitting,
                      [&](const SlideRecord& other) { return other.path != slide.path && QFile::exists(other.path); });
        return fitting;
    };
    m_store.run(findOrphans).then(&document, [this, &document](const std::vector<SlideRecord>& orphans) {
        if (!orphans.empty()) {
            Q_EMIT notice({.text = "There is work on “" + QFileInfo(orphans.front().path).fileName() +
                                   "”, which was changed or is gone and had the same size as “" + document.name() +
                                   "”.",
                           .button = "Attach It",
                           .action = [&document, other = orphans.front()] { document.mergeWork(other); },
                           .subject = &document});
        }
    });
}

void Session::offerRestore(const QString& folder, const QString& backup)
{
    if (folder != workspace().folder()) {
        return;
    }
    const QString date = QFileInfo(backup).completeBaseName();
    Q_EMIT notice({.text = "The workspace in " + folder + " is damaged, so nothing is being saved. " +
                           (backup.isEmpty() ? "It has no backup." : "Its latest backup is from " + date + '.') +
                           " The damaged file will be kept.",
                   .button = backup.isEmpty() ? "Start Afresh" : "Restore Backup",
                   .action = [this, backup] { restore(backup); },
                   .subject = m_visit.get()});
}

void Session::restore(const QString& backup)
{
    m_store.run([backup](const Workspace& workspace) { workspace.restore(backup); });
    for (const auto& document : m_documents) {
        document->mergeWork(document->record());
    }
    Q_EMIT slidesChanged();
}

} // namespace histolens
