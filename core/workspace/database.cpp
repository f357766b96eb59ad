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
    m_prepared.clear();
    QSqlDatabase::removeDatabase(m_connection);
}

QList<QVariantList> Database::run(const QString& statement, const QVariantList& values)
{
    QList<QVariantList> rows;
    forEachRow(statement, values, [&](const QVariantList& row) { rows.append(row); });
    return rows;
}

void Database::forEachRow(const QString& statement, const QVariantList& values,
                          const std::function<void(const QVariantList&)>& visit)
{
    // Taken out while it runs, so that a failure leaves none half run.
    std::shared_ptr<QSqlQuery> prepared = m_prepared.take(statement);
    if (!prepared) {
        QSqlDatabase database = QSqlDatabase::database(m_connection, false);
        if (!database.isOpen() && !database.open()) {
            throw Error(m_path, "cannot be opened: " + database.lastError().databaseText());
        }
        prepared = std::make_shared<QSqlQuery>(database);
        prepared->setForwardOnly(true);
        prepared->prepare(statement);
    }
    QSqlQuery& query = *prepared;
    if (!query.lastError().isValid()) {
        for (int index = 0; const QVariant& value : values) {
            query.bindValue(index++, value);
        }
        query.exec();
    }
    QVariantList row(query.isSelect() ? query.record().count() : 0);
    while (!row.isEmpty() && query.next()) {
        for (int column = 0; column < row.size(); ++column) {
            row[column] = query.value(column);
        }
        visit(row);
    }
    if (const QSqlError error = query.lastError(); error.isValid()) {
        constexpr int corrupt = 11;
        constexpr int notADatabase = 26;
        if (const int code = error.nativeErrorCode().toInt() & 0xff; code == corrupt || code == notADatabase) {
            throw DamagedDatabase(m_path, "the workspace is damaged (" + error.databaseText() + ")");
        }
        throw Error(m_path, error.databaseText());
    }
    query.finish();
    m_prepared.insert(statement, prepared);
}

void Database::transact(const std::function<void()>& work, Lock lock)
{
    run(lock == Lock::AtOnce ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
        work();
        run("COMMIT");
    } catch (const Error&) {
        QSqlDatabase::database(m_connection).rollback();
        throw;
    }
}

} // namespace histolens
