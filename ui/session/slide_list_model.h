#pragma once

#include "ui/session/session.h"

#include <QAbstractListModel>
#include <QPixmap>

namespace histolens {

/// Slides with a thumbnail and the state of their scan, which are fetched only for the rows that are looked at.
class SlideListModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role : std::uint16_t { PathRole = Qt::UserRole, KeyRole, StateRole };
    static constexpr QSize thumbnailSize{72, 48};

    /// Starts with the workspace's slides, most recent first.
    SlideListModel(Session& session, QObject* parent);
    ~SlideListModel() override;

    void showRecent();
    void showFiles(const QStringList& paths);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Details {
        QString key;
        QImage thumbnail;
        QString state;
    };
    struct Row {
        QString path;
        Details details;
        bool isRequested = false;
    };

    static Details readDetails(const QString& path, QString key, const ResultStore& results,
                               const std::stop_token& stop);
    void setRows(QList<Row> rows);
    void fetch(int row);
    void refresh(const QString& key);

    Session& m_session;
    bool m_showsRecent = true;
    QList<Row> m_rows;
    std::stop_source m_stop; ///< of the requests for these rows
    QThreadPool m_thread;
};

/// Such as "Not scanned" or "3 candidates".
QString stateText(const std::optional<ScanState>& state);

} // namespace histolens
