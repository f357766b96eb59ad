#include "ui/session/shape_editor.h"

#include "core/base/error.h"
#include "core/geometry/figure.h"
#include "ui/session/preferences.h"
#include "ui/session/session.h"

namespace histolens {

namespace {

/// A step that has been taken already.
class TakenStep : public QUndoCommand {
public:
    TakenStep(const QString& title, std::function<void()> again, std::function<void()> reverse)
        : QUndoCommand(title), m_again(std::move(again)), m_reverse(std::move(reverse))
    {
    }

    void undo() override
    {
        m_wasUndone = true;
        m_reverse();
    }
    void redo() override
    {
        if (m_wasUndone) {
            m_again();
        }
    }

private:
    std::function<void()> m_again;
    std::function<void()> m_reverse;
    bool m_wasUndone = false;
};

void tryToMakeRoom(const SlideRecord& slide, const Workspace& workspace)
try {
    workspace.makeRoomFor(slide);
} catch (const Error&) { // NOLINT(bugprone-empty-catch): storing the shapes fails next, and reports it
}

} // namespace

struct ShapeEditor::Outcome {
    ShapePicture picture;
    std::optional<Step> step;
    QString refusal;
    QString storeFailure;
    bool isSaved = true;
    bool hasChanges = false;
};

ShapeEditor::ShapeEditor(Session& session, const SlideRecord& slide)
    : m_session(session), m_slide(slide), m_book(std::make_shared<ShapeBook>(session.workspace(), slide.key)),
      m_queue(session.jobs())
{
    m_retry.setSingleShot(true);
    m_retry.setInterval(3000);
    m_retry.callOnTimeout(this, &ShapeEditor::refresh);
    connect(&session.classes(), &ClassBook::changed, this, [this] {
        m_queue.then([this] {
            setSelected(ShapeList(m_selected));
            Q_EMIT changed();
        });
    });
    refresh();
}

ShapeEditor::~ShapeEditor()
{
    blockSignals(true);
    finish();
    // Freeing many shapes takes too long for this thread.
    QThreadPool::globalInstance()->start([book = std::move(m_book), picture = std::move(m_picture)] {});
}

ShownShapes ShapeEditor::shown() const
{
    return {.shapes = shapes(), .hiddenClasses = m_session.classes().hidden()};
}

bool ShapeEditor::isSelected(const Shape& shape) const
{
    const qsizetype position = shapes().positionOf(shape.id);
    return position >= 0 && position < m_selectedPositions.size() && m_selectedPositions.testBit(position);
}

void ShapeEditor::select(const ShapeList& shapes)
{
    m_queue.then([this, shapes] {
        setSelected(shapes);
        Q_EMIT changed();
    });
}

/// What cannot be seen is never selected, so no command changes it unnoticed.
void ShapeEditor::setSelected(const ShapeList& shapes)
{
    const ShownShapes now = shown();
    ShapeList current;
    m_selectedPositions.fill(false, now.shapes.all().size());
    for (const ShapePtr& shape : shapes) {
        const qsizetype position = now.shapes.positionOf(shape->id);
        if (position >= 0 && now.shows(*now.shapes.all()[position]) && !m_selectedPositions.testBit(position)) {
            m_selectedPositions.setBit(position);
            current.push_back(now.shapes.all()[position]);
        }
    }
    m_selected = std::move(current);
}

void ShapeEditor::run(const QString& title, const std::function<Step(ShapeBook&, const JobControl&)>& work,
                      const OnDone& onDone)
{
    const auto outcome = std::make_shared<Outcome>(m_picture);
    const auto workAndSave = [outcome, work, book = m_book, author = preferences::author.get()](const JobControl& job) {
        book->setAuthor(author);
        try {
            const StopFigures stopping(job.stop);
            outcome->step = work(*book, job);
        } catch (const std::exception& failure) {
            outcome->refusal = job.stop.stop_requested() ? QString() : messageOf(failure);
        }
        try {
            book->save();
        } catch (const std::exception& failure) {
            outcome->storeFailure = messageOf(failure);
        }
        outcome->isSaved = book->isSaved();
        outcome->hasChanges = outcome->picture.shapes().all() != book->shapes().all();
        outcome->picture.update(book->shapes());
    };
    m_queue.start(title, workAndSave, [this, outcome, onDone] {
        take(*outcome);
        if (outcome->step && onDone) {
            onDone(*outcome->step);
        }
        if (outcome->hasChanges) {
            m_session.classes().adopt(m_picture);
        }
        Q_EMIT changed();
    });
}

void ShapeEditor::take(Outcome& outcome)
{
    if (outcome.hasChanges) {
        std::swap(m_picture, outcome.picture);
        QThreadPool::globalInstance()->start([earlier = std::move(outcome.picture)] {});
        ++m_revision;
        setSelected(ShapeList(m_selected));
    }
    if (!outcome.refusal.isEmpty()) {
        Q_EMIT m_session.notice({.text = outcome.refusal, .subject = this});
    }
    if (!outcome.storeFailure.isEmpty()) {
        if (!outcome.isSaved && m_isSaved) {
            Q_EMIT savingFailed(outcome.storeFailure);
        } else if (outcome.isSaved && !std::exchange(m_wasUnreadable, true)) {
            Q_EMIT m_session.notice({.text = "The shapes cannot be read. " + outcome.storeFailure, .subject = this});
        }
        m_retry.start();
    }
    m_isSaved = outcome.isSaved;
}

void ShapeEditor::record(const Step& step)
{
    if (step.after.empty()) {
        return;
    }
    const auto repeat = [this, kept = std::make_shared<const Step>(step)](auto direction) {
        return [=, this] {
            run(kept->title, [=](ShapeBook& book, const JobControl&) { return (book.*direction)(*kept); });
        };
    };
    m_history.push(new TakenStep(step.title, repeat(&ShapeBook::redo), repeat(&ShapeBook::undo)));
}

void ShapeEditor::startEdit(const QString& title, const Change& change, const OnDone& onDone)
{
    const auto finishStep = [this, onDone](const Step& step) {
        record(step);
        if (onDone) {
            onDone(step);
        }
    };
    run(
        title,
        [=](ShapeBook& book, const JobControl& job) {
            Edit edit = change(book, job);
            throwIfCancelled(job.stop);
            return book.apply(title, std::move(edit));
        },
        finishStep);
}

void ShapeEditor::edit(const QString& title, const Change& change, const OnDone& onDone)
{
    m_queue.then([=, this] { startEdit(title, change, onDone); });
    Q_EMIT changed();
}

void ShapeEditor::editSelected(const QString& title,
                               const std::function<Edit(const ShownShapes&, const ShapeList&)>& change,
                               const OnDone& onDone)
{
    m_queue.then([=, this] {
        startEdit(
            title,
            [change, now = shown(), selected = m_selected](const ShapeBook&, const JobControl&) {
                return change(now, selected);
            },
            onDone);
    });
    Q_EMIT changed();
}

void ShapeEditor::perform(const QString& title, const std::function<void()>& action,
                          const std::function<void()>& reverse)
{
    remember(title, action, reverse);
    m_queue.then(action);
}

void ShapeEditor::remember(const QString& title, const std::function<void()>& again,
                           const std::function<void()>& reverse)
{
    m_queue.then([=, this] { m_history.push(new TakenStep(title, again, reverse)); });
}

void ShapeEditor::undo()
{
    m_queue.then([this] { m_history.undo(); });
}

void ShapeEditor::redo()
{
    m_queue.then([this] { m_history.redo(); });
}

void ShapeEditor::takeIn(const QString& title)
{
    const auto read = [title](ShapeBook& book, const JobControl&) {
        Step step = book.save();
        step.title = title;
        return step;
    };
    m_queue.then([=, this] { run(title, read, [this](const Step& step) { record(step); }); });
}

void ShapeEditor::refresh()
{
    m_queue.then([this] {
        run("Reading the shapes",
            [slide = m_slide, workspace = m_session.workspace()](const ShapeBook& book, const JobControl&) {
                if (!book.isSaved()) {
                    tryToMakeRoom(slide, workspace);
                }
                return Step();
            });
    });
}

} // namespace histolens
