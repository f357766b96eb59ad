#include "ui/session/slide_list_model.h"

#include "core/base/text.h"
#include "core/job/parallel.h"
#include "core/slide/content_key.h"

#include <QDir>

namespace histolens {

SlideListModel::SlideListModel(Session& session, QObject* parent) : QAbstractListModel(parent), m_session(session)
{
    m_thread.setMaxThreadCount(1);
    connect(&session, &Session::workspaceChanged, this, [this] {
        setRows({});
        showRecent();
    });
    connect(&session, &Session::slidesChanged, this, [this] { m_showsRecent ? showRecent() : refresh({}); });
    connect(&session, &Session::scanStateChanged, this, &SlideListModel::refresh);
    connect(&session.jobs(), &JobQueue::changed, this, [this] {
        if (!m_rows.isEmpty()) {
            Q_EMIT dataChanged(index(0), index(rowCount() - 1), {StateRole});
        }
    });
    showRecent();
}

SlideListModel::~SlideListModel()
{
    m_stop.request_stop();
}

void SlideListModel::showRecent()
{
    m_showsRecent = true;
    m_session.store()
        .run([](const Workspace& workspace) { return workspace.slides(); })
        .then(this, [this](const std::vector<SlideRecord>& records) {
            if (!m_showsRecent) {
                return;
            }
            QHash<QString, Details> known;
            for (const Row& row : m_rows) {
                known[row.details.key] = row.details;
            }
            QList<Row> rows;
            for (const SlideRecord& record : records) {
                if (!record.path.isEmpty()) {
                    rows.append({.path = record.path, .details = known.value(record.key, {.key = record.key})});
                }
            }
            setRows(std::move(rows));
        });
}

void SlideListModel::showFiles(const QStringList& paths)
{
    m_showsRecent = false;
    QList<Row> rows;
    for (const QString& path : paths) {
        rows.append({.path = path});
    }
    setRows(std::move(rows));
}

void SlideListModel::setRows(QList<Row> rows)
{
    std::exchange(m_stop, {}).request_stop();
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

/// An empty key stands for all rows.
void SlideListModel::refresh(const QString& key)
{
    for (int row = 0; row < rowCount(); ++row) {
        if (key.isEmpty() || m_rows[row].details.key == key) {
            m_rows[row].isRequested = false;
            Q_EMIT dataChanged(index(row), index(row));
        }
    }
}

int SlideListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant SlideListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return QFileInfo(row.path).fileName();
    case Qt::ToolTipRole:
        return "<p>" + QDir::toNativeSeparators(row.path).toHtmlEscaped() + "</p>";
    case Qt::DecorationRole:
        if (!row.isRequested) {
            const_cast<SlideListModel*>(this)->fetch(index.row()); // NOLINT(*-const-cast): Qt's way to load lazily
        }
        return row.details.thumbnail;
    case PathRole:
        return row.path;
    case KeyRole:
        return row.details.key;
    case StateRole: {
        const SlideDocument* document = m_session.document(row.details.key);
        return document != nullptr && document->scan().job() != 0 ? "Scanning…" : row.details.state;
    }
    default:
        return {};
    }
}

SlideListModel::Details SlideListModel::readDetails(const QString& path, QString key, const ResultStore& results,
                                                    const std::stop_token& stop)
{
    constexpr int side = 2 * thumbnailSize.width();
    Details details{.key = std::move(key)};
    try {
        throwIfCancelled(stop);
        details.thumbnail = details.key.isEmpty() ? QImage() : results.thumbnail(details.key);
        if (details.thumbnail.isNull()) {
            const Slide slide(path);
            details.key = details.key.isEmpty() ? contentKey(slide) : details.key;
            details.thumbnail = slide.thumbnail(side, stop);
        }
        details.thumbnail = details.thumbnail.scaled(2 * thumbnailSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        details.state = stateText(results.scanState(details.key));
    } catch (const std::exception&) {
        details.state = "Cannot be opened"; // opening it tells why
    }
    if (!stop.stop_requested() && !QFile::exists(path)) {
        details.state = "Moved or deleted";
    }
    return details;
}

void SlideListModel::fetch(int row)
{
    m_rows[row].isRequested = true;
    const std::stop_token stop = m_stop.get_token();
    QtConcurrent::run(&m_thread, [path = m_rows[row].path, key = m_rows[row].details.key,
                                  results = m_session.workspace().results(), stop] {
        yieldToWindow();
        return readDetails(path, key, results, stop);
    }).then(this, [this, row, stop](const Details& details) {
        if (!stop.stop_requested()) {
            m_rows[row].details = details;
            Q_EMIT dataChanged(index(row), index(row));
        }
    });
}

QString stateText(const std::optional<ScanState>& state)
{
    if (!state || state->scannedShare == 0) {
        return "Not scanned";
    }
    if (state->scannedShare < 1) {
        return QString("Partly scanned (%1%)").arg(qFloor(100 * state->scannedShare));
    }
    return countText(state->candidates, "candidate");
}

} // namespace histolens
