#pragma once

#include <QStringList>
#include <functional>

namespace histolens {

/// Begins a table that is meant for people, or Excel would garble µ and every accent.
constexpr auto spreadsheetMark = "\xef\xbb\xbf";

/// A line of a comma-separated file. Text that a spreadsheet would run as a formula gets an apostrophe in front.
QByteArray csvLine(const QStringList& fields);

/// A CSV file with a header, also as a spreadsheet saves it: with semicolons or tabs, and title or empty rows.
class Table {
public:
    /// The header is the first row that has all of the `required` columns, in any letter case. Throws Error.
    /// Of each list of `alternatives` it needs one name too.
    Table(QString path, const QStringList& required, const QList<QStringList>& alternatives = {});

    /// For a table that may lack a header. Its rows start at the first that `isData` accepts, if any, and the row above
    /// that is taken for the header. Throws Error.
    Table(QString path, const std::function<bool(const QStringList&)>& isData);

    /// The first of these names that the header has, or empty.
    QString firstColumn(const QStringList& names) const;
    qsizetype rowCount() const { return m_rows.size(); }
    /// Without the apostrophe of `csvLine`. Empty if there is no such column.
    QString text(qsizetype row, const QString& column) const;
    /// Empty for an empty cell. Throws Error for anything else that is not a number from `least` to `most`.
    std::optional<double> number(qsizetype row, const QString& column, double least, double most) const;
    /// Throws Error, naming the file and the row's line.
    [[noreturn]] void fail(qsizetype row, const QString& cause) const;

    const QStringList& header() const { return m_header; }
    const QStringList& fields(qsizetype row) const { return m_rows.at(row).fields; }

private:
    struct Row {
        qsizetype line = 0;
        QStringList fields;
    };

    QString readContent() const;
    QList<Row> parse(QStringView content, QChar separator, qsizetype mostRows) const;

    QString m_path;
    QStringList m_header; ///< in lower case
    QList<Row> m_rows;
};

} // namespace histolens
