#pragma once

#include "core/review/case_grouping.h"

#include <QHash>
#include <QObject>
#include <QSet>
#include <QTimer>

namespace histolens {

class Session;

/// The workspace's cases with the state of their scans. It scans ahead whenever nothing else is running.
class Worklist : public QObject {
    Q_OBJECT
public:
    explicit Worklist(Session& session);

    /// By name or by suspicion, as the user prefers.
    const std::vector<Case>& cases() const { return m_content.cases; }
    /// Null if the slide is in no case.
    const Case* caseOf(const QString& key) const;
    /// Empty unless the slide is H&E, and the session's model scanned it.
    std::optional<ScanState> scanOf(const QString& key) const;

    /// Starts afresh, in another workspace.
    void reset();
    void reload();
    /// This slide's case is scanned first.
    void setFocus(const QString& key) { m_focus = key; }

    /// Groups those of the slides whose names say where they belong.
    void groupByName(const QStringList& paths);
    void place(const std::function<std::vector<CaseEntry>()>& entries, Placing placing);

Q_SIGNALS:
    void changed();
    /// Slides were put into cases.
    void grouped();

private:
    struct Content {
        std::vector<Case> cases;
        QHash<QString, ScanState> scans;
    };

    static Content load(const Workspace& workspace, const QString& model, bool bySuspicion);
    void scanAhead();

    Session& m_session;
    Content m_content;
    bool m_isLoading = false;
    bool m_isOutdated = false;
    QString m_focus;
    QSet<QString> m_tried; ///< so that a scan which failed or was stopped is not started again
    QTimer m_ticker;
};

} // namespace histolens
