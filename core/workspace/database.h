#pragma once

#include "core/base/error.h"

#include <QVariantList>
#include <functional>

class QSqlQuery;

namespace histolens {

/// The file is no longer a sound database, as opposed to being locked or out of reach.
class DamagedDatabase : public Error {
public:
    using Error::Error;
};

/// A connection to an SQLite file, for the thread that made it. Failures throw Error, naming the file.
class Database {
public:
    enum class Lock : std::uint8_t { AtOnce, WhenWritten };

    explicit Database(QString path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    const QString& path() const { return m_path; }

    /// Runs a statement with `values` in place of its question marks, and returns its rows.
    QList<QVariantList> run(const QString& statement, const QVariantList& values = {});

    void forEachRow(const QString& statement, const QVariantList& values,
                    const std::function<void(const QVariantList&)>& visit);
    /// Keeps all that `work` does or, if it throws, none of it.
    void transact(const std::function<void()>& work, Lock lock = Lock::AtOnce);

private:
    QString m_path;
    QString m_connection;
    QHash<QString, std::shared_ptr<QSqlQuery>> m_prepared;
};

} // namespace histolens
