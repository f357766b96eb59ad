#pragma once

#include "core/job/job_queue.h"
#include "core/model/model.h"
#include "ui/session/class_book.h"
#include "ui/session/model_shelf.h"
#include "ui/session/notice.h"
#include "ui/session/slide_document.h"
#include "ui/session/store_queue.h"
#include "ui/session/training_job.h"
#include "ui/session/worklist.h"

namespace histolens {

/// What a window works with: a workspace, a model, the open slides and the background jobs.
class Session : public QObject {
    Q_OBJECT

public:
    using OnOpened = std::function<void(SlideDocument&)>;

    Session(Model model, Workspace workspace);
    ~Session() override;

    const std::shared_ptr<const Model>& model() const { return m_model; }
    /// The open slides drop their scans by the earlier one, which stay cached.
    void setModel(Model model);
    /// The second of two that are shown side by side; at first the same.
    const std::shared_ptr<const Model>& comparedModel() const { return m_comparedModel; }
    void setComparedModel(Model model);
    ModelShelf& shelf() { return m_shelf; }
    TrainingJob& training() { return m_training; }
    const Workspace& workspace() const { return m_store.workspace(); }
    StoreQueue& store() { return m_store; }
    JobQueue& jobs() { return m_jobs; }
    ClassBook& classes() { return m_classes; }
    Worklist& worklist() { return m_worklist; }

    /// Returns the job. The document lasts for as long as a view shows it or it has work in hand.
    int open(const QString& path, const OnOpened& onOpened);
    int openDemo(const OnOpened& onOpened);
    SlideDocument* document(const QString& key) const;
    /// Waits for the edits in hand, and returns the documents with edits that could not be stored.
    std::vector<SlideDocument*> finishEdits();
    /// Waits until the decisions are stored. False if some could not be.
    bool finishReviews();
    /// Offers the earlier work and the annotation files that may belong to a slide.
    void offerWork(SlideDocument& document);
    /// Takes in the work that was stored by others.
    void refreshWork();
    /// Likewise after a job that stored work, which becomes a step in the history of each open slide.
    void takeInWork(const QString& title);
    /// Closes a slide, and removes all that is stored about it.
    void forget(const QString& key);

    /// Closes all slides and stops all jobs first.
    void switchTo(Workspace workspace);
    /// Drops the cached results that exceed the limit, oldest first, except those of open slides.
    void trimResults(qint64 limitBytes);
    /// Runs a light job whose failure is also shown as a notice.
    int runJob(const QString& title, std::function<void(const JobControl&)> work, std::function<void()> onDone = {});

Q_SIGNALS:
    void notice(const histolens::Notice& notice);
    void workspaceChanged();
    void modelChanged();
    void comparedModelChanged();
    /// A slide was opened or removed.
    void slidesChanged();
    void scanStateChanged(const QString& key);
    void savingFailed(histolens::SlideDocument* document, const QString& reason);
    /// Views must let go of it now.
    void aboutToClose(histolens::SlideDocument* document);

private:
    int open(const QString& title, std::function<QString(const JobControl&)> pathOf, const OnOpened& onOpened);
    SlideDocument& adopt(OpenedSlide opened, SlideRecord record, const SlideReview& review);
    void close(SlideDocument* document);
    void enterWorkspace();
    void leaveWorkspace();
    void backUp();
    void offerEarlierWork(SlideDocument& document);
    void offerRestore(const QString& folder, const QString& backup);
    void restore(const QString& backup);

    std::shared_ptr<const Model> m_model;
    std::shared_ptr<const Model> m_comparedModel = m_model;
    ModelShelf m_shelf;
    StoreQueue m_store;
    TrainingJob m_training{m_jobs};
    JobQueue m_jobs;
    ClassBook m_classes{m_store};
    Worklist m_worklist{*this};
    std::vector<std::unique_ptr<SlideDocument>> m_documents;
    std::unique_ptr<QObject> m_visit; ///< lasts while this workspace is open, so that late answers from it are dropped
};

} // namespace histolens
