#include "ui/session/class_book.h"

namespace histolens {

void ClassBook::reset()
{
    m_list = ClassList::defaults();
    m_current = m_list.all().front().name;
    m_hidden.clear();
    Q_EMIT changed();
    reload();
}

void ClassBook::reload()
{
    take(m_store.run([](const Workspace& workspace) { return std::optional(workspace.classes()); }));
}

void ClassBook::change(const std::function<void(ClassList&)>& change)
{
    // At once too, so that the window follows even if the workspace fails.
    try {
        change(m_list);
    } catch (const Error& error) {
        Q_EMIT m_store.failed(messageOf(error));
        return;
    }
    Q_EMIT changed();
    take(m_store.run([change](const Workspace& workspace) { return std::optional(workspace.changeClasses(change)); }));
}

void ClassBook::take(QFuture<std::optional<ClassList>> stored)
{
    stored.then(this, [this, request = ++m_requests](const std::optional<ClassList>& list) {
        if (list && request == m_requests) {
            m_list = *list;
            m_current = m_list.find(m_current) != nullptr ? m_current : QString();
            Q_EMIT changed();
        }
    });
}

void ClassBook::setCurrent(const QString& name)
{
    if (const bool wasHidden = m_hidden.remove(name); std::exchange(m_current, name) != name || wasHidden) {
        Q_EMIT changed();
    }
}

void ClassBook::setShown(const QString& name, bool isShown)
{
    isShown ? static_cast<void>(m_hidden.remove(name)) : static_cast<void>(m_hidden.insert(name));
    Q_EMIT changed();
}

void ClassBook::adopt(const ShapePicture& shapes)
{
    QStringList unlisted = shapes.classNames();
    unlisted.removeIf([&](const QString& name) {
        return name.isEmpty() || shapes.countOf(name) == 0 || m_list.find(name) != nullptr;
    });
    if (!unlisted.isEmpty()) {
        change([unlisted](ClassList& classes) {
            for (const QString& name : unlisted) {
                classes.adopt(name);
            }
        });
    }
}

} // namespace histolens
