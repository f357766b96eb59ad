#pragma once

#include "core/annotation/shape_class.h"
#include "core/render/shape_picture.h"
#include "ui/session/store_queue.h"
#include <QSet>

namespace histolens {

/// The workspace's classes, which of them are shown, and the one that new shapes get.
class ClassBook : public QObject {
    Q_OBJECT

public:
    explicit ClassBook(StoreQueue& store) : m_store(store) {}

    const ClassList& list() const { return m_list; }
    /// Starts afresh, in another workspace.
    void reset();
    /// Applies `change` to the stored list, and takes that over.
    void change(const std::function<void(ClassList&)>& change);
    void reload();
    /// Lists the classes of these shapes that are new.
    void adopt(const ShapePicture& shapes);

    /// Empty for no class.
    const QString& current() const { return m_current; }
    /// This also shows the class, or new shapes would vanish.
    void setCurrent(const QString& name);
    /// Not kept between runs, so that no shape stays hidden by an old choice.
    const QSet<QString>& hidden() const { return m_hidden; }
    void setShown(const QString& name, bool isShown);

Q_SIGNALS:
    void changed();

private:
    void take(QFuture<std::optional<ClassList>> stored);

    StoreQueue& m_store;
    ClassList m_list;
    QString m_current;
    QSet<QString> m_hidden;
    int m_requests = 0;
};

} // namespace histolens
