#include "core/workspace/database.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>

namespace histolens {

Database::Database(QString path) : m_path(std::move(path)), m_connection(QUuid::createUuid().toString())
{
    QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", m_connection);
    database.setDatabaseName(m_path);
    database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=10000"); // another running copy may be writing
}

Database::~Database()
{
    QSqlDatabase::removeDatabase(m_connection);
}

QList<QVariantList> Database::run(const QString& statement, const QVariantList& values)
{
    QSqlDatabase database = QSqlDatabase::database(m_connection, false);
    if (!database.isOpen() && !database.open()) {
        throw Error(m_path, "cannot be opened: " + database.lastError().databaseText());
    }
    QSqlQuery query(database);
    query.setForwardOnly(true);
    if (query.prepare(statement)) {
        for (const QVariant& value : values) {
            query.addBindValue(value);
        }
        query.exec();
    }
    QList<QVariantList> rows;
    while (query.isActive() && query.next()) {
        QVariantList& row = rows.emplace_back();
        for (int column = 0; column < query.record().count(); ++column) {
            row.append(query.value(column));
        }
    }
    if (const QSqlError error = query.lastError(); error.isValid()) {
        constexpr int corrupt = 11;
        constexpr int notADatabase = 26;
        if (const int code = error.nativeErrorCode().toInt() & 0xff; code == corrupt || code == notADatabase) {
            throw DamagedDatabase(m_path, "the workspace is damaged (" + error.databaseText() + ")");
        }
        throw Error(m_path, error.databaseText());
    }
    return rows;
}

void Database::transact(const std::function<void()>& work)
{
    run("BEGIN IMMEDIATE");
    try {
        work();
        run("COMMIT");
    } catch (const Error&) {
        QSqlDatabase::database(m_connection).rollback();
        throw;
    }
}

} // namespace histolens
