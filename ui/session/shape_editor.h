#pragma once

#include "core/annotation/picking.h"
#include "core/render/shape_picture.h"
#include "core/workspace/shape_book.h"
#include "ui/session/edit_queue.h"
#include <QBitArray>
#include <QUndoStack>

namespace histolens {

class Session;

/// An open slide's shapes, selection and undo history. An edit is stored before it is shown.
/// Every request takes effect after those before it.
class ShapeEditor : public QObject {
    Q_OBJECT

public:
    /// Runs on another thread. An Error that it throws is shown to the user.
    using Change = std::function<Edit(const ShapeBook&, const JobControl&)>;
    using OnDone = std::function<void(const Step&)>;

    ShapeEditor(Session& session, const SlideRecord& slide);
    ~ShapeEditor() override;

    const ShapePicture& picture() const { return m_picture; }
    const ShapeSet& shapes() const { return m_picture.shapes(); }
    ShownShapes shown() const;
    /// Grows with every change to the shapes.
    int revision() const { return m_revision; }

    const ShapeList& selected() const { return m_selected; }
    const QBitArray& selectedPositions() const { return m_selectedPositions; }
    bool isSelected(const Shape& shape) const;
    void select(const ShapeList& shapes);

    void edit(const QString& title, const Change& change, const OnDone& onDone = {});
    /// `change` gets what is shown and what is selected when its turn comes.
    void editSelected(const QString& title, const std::function<Edit(const ShownShapes&, const ShapeList&)>& change,
                      const OnDone& onDone = {});
    /// Does something that is not about shapes, as a step of the same history.
    void perform(const QString& title, const std::function<void()>& action, const std::function<void()>& reverse);
    /// The same for something that has been done already.
    void remember(const QString& title, const std::function<void()>& again, const std::function<void()>& reverse);

    const QUndoStack& history() const { return m_history; }
    void undo();
    void redo();

    /// Stores whatever could not be stored before, and takes in what others have stored.
    void refresh();
    /// Takes in what others have stored, as a step that can be undone.
    void takeIn(const QString& title);
    void finish() { m_queue.finish(); }
    bool isBusy() const { return m_queue.isBusy(); }
    /// False while edits exist only in memory, because the workspace failed.
    bool isSaved() const { return m_isSaved; }

Q_SIGNALS:
    void changed();
    void savingFailed(const QString& reason);

private:
    struct Outcome;
    void run(const QString& title, const std::function<Step(ShapeBook&, const JobControl&)>& work,
             const OnDone& onDone = {});
    void startEdit(const QString& title, const Change& change, const OnDone& onDone);
    void record(const Step& step);
    void take(Outcome& outcome);
    void setSelected(const ShapeList& shapes);

    Session& m_session;
    SlideRecord m_slide;
    std::shared_ptr<ShapeBook> m_book; ///< used on the queue's thread alone
    ShapePicture m_picture;
    int m_revision = 0;
    ShapeList m_selected;
    QBitArray m_selectedPositions;
    QUndoStack m_history;
    bool m_isSaved = true;
    bool m_wasUnreadable = false;
    QTimer m_retry;
    EditQueue m_queue;
};

} // namespace histolens
