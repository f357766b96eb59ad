#pragma once

#include "core/base/error.h"
#include "core/workspace/database.h"
#include "core/workspace/workspace.h"

#include <QThreadPool>
#include <QtConcurrentRun>

namespace histolens {

/// Uses a workspace away from the window's thread, in the order of the requests. All of them run before it is gone.
class StoreQueue : public QObject {
    Q_OBJECT

public:
    explicit StoreQueue(Workspace workspace) : m_workspace(std::move(workspace)) { m_thread.setMaxThreadCount(1); }

    const Workspace& workspace() const { return m_workspace; }
    /// Requests made before still go to the earlier one.
    void setWorkspace(Workspace workspace) { m_workspace = std::move(workspace); }

    /// The future holds what `work` returns for the workspace, or an empty value if it fails.
    template <typename Work>
    auto run(Work work)
    {
        using Result = std::invoke_result_t<Work, const Workspace&>;
        return QtConcurrent::run(&m_thread, [this, workspace = m_workspace, work = std::move(work)]() -> Result {
            try {
                return work(workspace);
            } catch (const DamagedDatabase&) {
                Q_EMIT damaged(workspace.folder(), workspace.backups().value(0));
            } catch (const std::exception& failure) {
                Q_EMIT failed(messageOf(failure));
            }
            return Result();
        });
    }

Q_SIGNALS:
    void failed(const QString& message);
    /// `backup` is the latest one, or empty.
    void damaged(const QString& folder, const QString& backup);

private:
    Workspace m_workspace;
    QThreadPool m_thread;
};

} // namespace histolens
